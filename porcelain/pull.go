package porcelain

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Fetch makes the fetches that Handle left in Outcome.Fetch. It moves no file, so it can run while the
// model thinks. Calling it is optional: the turn's first read or command fetches if nobody has.
// It returns what is left for Outcome.Listen.
func (e *Engine) Fetch(ctx context.Context, outcome Outcome) (listen []string, err error) {
	err = e.eachStale(outcome, func(w freshener) error {
		err := w.freshen(ctx, pullScope{fetch: true})
		listen = w.job.inReview(ctx)
		return err
	})
	return listen, err
}

// Pull moves the files after a Fetch that has ended. Calling it is optional too.
func (e *Engine) Pull(ctx context.Context, outcome Outcome) error {
	return e.eachStale(outcome, func(w freshener) error { return w.moveIfFetched(ctx) })
}

func (e *Engine) eachStale(outcome Outcome, step func(freshener) error) error {
	j := e.newJob(outcome.Dir)
	if err := j.session.Load(outcome.Session); err != nil {
		return err
	}
	for _, w := range j.sitesAt(outcome.Fetch) {
		w.reporter.Failed("pull", step(freshener{w}))
	}
	return nil
}

// pullAtStart looks at the agent's own worktree, and those left behind. It moves the files where a fetch
// has ended, and returns the ones whose fetch is left to a worker, once in a turn.
func (j *job) pullAtStart(ctx context.Context, ev Event) (deferred []string) {
	worktrees := j.sitesAt([]string{"."})
	for _, w := range j.visited() {
		if (freshener{w}).visit().Behind {
			worktrees = lists.AppendNew(worktrees, w)
		}
	}
	for _, each := range worktrees {
		w := freshener{each}
		if ev.Kind == TurnStart && pull.Outdated(w.visit(), w.pullClock()) {
			w.reporter.Failed("pull", w.changeVisit(ctx, func(visit *ledger.Visit) { visit.NextTry, visit.Deferred = 0, 0 }))
		}
		switch turn := w.session.TurnsEnded + 1; {
		case ev.Late:
			pullEach(ctx, []*worktreeJob{each})
		case w.pullDue() != pull.Fetch:
			w.reporter.Failed("pull", w.moveIfFetched(ctx))
		case w.visit().Deferred != turn:
			// Should another session's fetch make this one needless, the files must still move.
			w.reporter.Failed("pull", w.changeVisit(ctx, func(visit *ledger.Visit) { visit.Behind, visit.Deferred = true, turn }))
			deferred = append(deferred, w.tree.Repo.Top)
		}
	}
	return deferred
}

// pullEach leaves a quarter of the caller's time, so that a slow remote cannot cost a command its snapshot.
func pullEach(ctx context.Context, worktrees []*worktreeJob) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)*3/4)
		defer cancel()
	}
	for _, w := range worktrees {
		w.reporter.Failed("pull", freshener{w}.freshen(ctx, pullScope{fetch: true, move: true}))
	}
}

// freshener keeps count of what a session has fetched and pulled in one worktree.
type freshener struct{ *worktreeJob }

// pullScope is which of a pull's two steps a caller takes.
type pullScope struct{ fetch, move bool }

// moveIfFetched is for the start of a session or a turn, which must not wait behind another session's fetch.
func (w freshener) moveIfFetched(ctx context.Context) error {
	brief, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	return w.freshen(brief, pullScope{move: true})
}

// freshen takes the steps of a pull that this turn still owes. If there are none, it starts no git.
func (w freshener) freshen(ctx context.Context, scope pullScope) error {
	turn := w.session.TurnsEnded + 1
	if w.pullDue() == pull.Nothing {
		if w.visit().NextTry >= turn {
			return nil
		}
		// The interval may run out later in the turn, but files must not move under the agent then.
		return w.changeVisit(ctx, func(visit *ledger.Visit) { visit.NextTry = turn })
	}
	if err := w.session.WorkIn(ctx, w.tree.Repo.Top); err != nil || ctx.Err() != nil {
		return w.skipped(cmp.Or(err, errNoTime))
	}
	// A call by hand may wait for a push, and tool calls must not queue up behind it.
	if !w.interactive {
		unlock, err := w.tree.Store.LockPull(ctx)
		if err != nil {
			return w.skipped(err)
		}
		defer unlock()
	}
	// The worker, or a parallel call of this session, may have done it while we waited.
	if err := w.session.Change(ctx, func(*ledger.Session) {}); err != nil {
		return err
	}
	if scope.fetch && w.pullDue() == pull.Fetch {
		if err := w.fetchStep(ctx, turn); err != nil {
			return err
		}
	}
	if scope.move && w.pullDue() == pull.Move {
		return w.moveStep(ctx, turn)
	}
	return nil
}

func (w freshener) fetchStep(ctx context.Context, turn int) error {
	answered, news, err := flowOf(w.opts).fetch(ctx, w.worktreeJob)
	w.fetched = answered
	return errors.Join(err, w.changeVisit(ctx, func(visit *ledger.Visit) {
		visit.NextTry = turn
		if answered {
			visit.Fetched, visit.Behind, visit.Arrived = true, news, news
		}
	}))
}

func (w freshener) moveStep(ctx context.Context, turn int) error {
	leftBehind := true
	err := w.withRepoLock(ctx, w.interactive, func(w *lockedJob) (err error) {
		// Only the network is cut short by the caller's deadline.
		leftBehind, err = flowOf(w.opts).move(context.WithoutCancel(ctx), w)
		return err
	})
	if errors.Is(err, ledger.ErrLocked) {
		return w.skipped(err) // A tool call never waits for a push.
	}
	return errors.Join(err, w.changeVisit(ctx, func(visit *ledger.Visit) { visit.NextTry, visit.Behind, visit.Arrived = turn, leftBehind, false }))
}

var errNoTime = errors.New("the hook's time has run out")

// skipped logs a pull that the next call will try again, and returns any other error.
func (w freshener) skipped(why error) error {
	if !errors.Is(why, ledger.ErrLocked) && !errors.Is(why, errNoTime) {
		return why
	}
	w.reporter.Log("skipped a pull until the next call: " + why.Error())
	return nil
}

func (w freshener) visit() ledger.Visit {
	if known := w.session.Worktrees[w.tree.Repo.Top]; known != nil {
		return *known
	}
	return ledger.Visit{}
}

func (w freshener) changeVisit(ctx context.Context, change func(*ledger.Visit)) error {
	if err := w.session.WorkIn(ctx, w.tree.Repo.Top); err != nil {
		return err
	}
	return w.session.Change(ctx, func(stored *ledger.Session) { change(stored.Visit(w.tree.Repo.Top)) })
}

func (w freshener) pullClock() pull.Clock {
	return pull.Clock{TurnsEnded: w.session.TurnsEnded, Quiet: time.Since(w.tree.Store.Reached()), Every: w.opts.PullEvery}
}

func (w freshener) pullDue() pull.Need { return pull.Due(w.visit(), w.pullClock()) }
