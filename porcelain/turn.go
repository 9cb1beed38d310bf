package porcelain

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Caller is who calls a verb, and from where.
type Caller struct {
	// Dir is an absolute directory in the worktree.
	Dir string
	// Session is "ID" for a session by hand, "HOST/ID" for an agent's, or empty for none.
	Session string
	// Hook is true if an agent waits for the call, and so must not wait for locks.
	Hook bool
}

// begin starts a job for a caller.
func (e *Engine) begin(c Caller) (*job, *worktreeJob, error) {
	j, w, err := e.jobByHand(c.Dir)
	if err != nil {
		return nil, nil, err
	}
	j.interactive = !c.Hook
	return j, w, j.session.LoadByHand(c.Session, w.tree.Repo.Top, e.opts.Hosts)
}

// byHand runs a verb for a caller. The result says what was done, even if the verb then failed.
func (e *Engine) byHand(ctx context.Context, c Caller, verb func(*worktreeJob) error) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	err = verb(w)
	return j.result(ctx), err
}

// SyncRead pulls, and opens a turn that takes every change until CommitTurn.
func (e *Engine) SyncRead(ctx context.Context, c Caller) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if err := openWatchingTurn(ctx, w, "between sync-read and commit-turn"); err != nil {
		return Result{}, err
	}
	if c.Hook && !j.session.Sessionless {
		w.reporter.Failed("ask for subjects", j.askForSubjects(ctx, Event{}))
		j.passOnFeedback(ctx)
	}
	// A script that stops at the failure would not expect that.
	if w.reporter.Report.NeedsPerson && !c.Hook && w.opts.Commit {
		w.reporter.Note(report.Noticef("a turn is open all the same, and takes every change until commit-turn"))
	}
	result := j.result(ctx)
	result.Listen = j.inReview(ctx)
	return result, nil
}

func openWatchingTurn(ctx context.Context, w *worktreeJob, activity string) error {
	if open := w.session.Turn(""); w.session.Sessionless && open != nil {
		if err := w.tracker().Abandon(ctx, open.ID); err != nil {
			return err
		}
		w.state.Remove(w.session.Key)
	}
	var turn *ledger.SessionTurn
	err := w.session.Register(ctx, func(stored *ledger.Session) {
		if turn = stored.Turn(""); turn == nil || !turn.Open {
			turn = session.StartTurn(stored, Event{})
		}
		turn.Watching, stored.Activity = true, activity
	})
	if err != nil {
		return err
	}
	pullEach(ctx, []*worktreeJob{w})
	l, err := w.tree.Store.Read(ctx)
	if err != nil || !w.opts.Commit || claims.FindCall(l, claims.WatchID(turn.ID)) != nil {
		return err
	}
	return w.tracker().BeginShell(ctx, w.session.ForLedger(turn), &ledger.Call{ID: claims.WatchID(turn.ID), Kind: ledger.WatchCall})
}

// CommitOptions say what CommitTurn commits.
type CommitOptions struct {
	// Paths, relative to the caller's directory, are committed whole, and nothing else is.
	Paths []string
	// All commits every changed file whole.
	All     bool
	Message string
	NoPush  bool
	// DryRun changes nothing.
	DryRun bool
}

// CommitTurn finishes the caller's turn, commits its work and pushes.
func (e *Engine) CommitTurn(ctx context.Context, c Caller, opts CommitOptions) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error {
		return w.job.commitTurnByHand(ctx, w, opts, track.Ending{Finished: true, Adopts: true})
	})
}

func (j *job) commitTurnByHand(ctx context.Context, w *worktreeJob, opts CommitOptions, end track.Ending) error {
	j.visited()
	if opts.DryRun {
		for _, w := range j.worktrees {
			w.dryRun()
		}
	}
	if opts.All || len(opts.Paths) > 0 {
		return commitNamed(ctx, w, opts)
	}
	open, err := j.endByHand(ctx, opts, end)
	if err == nil && !open && j.session.Sessionless {
		open, err = finishAgentsWork(ctx, w, "commit-turn", opts.Message)
	}
	if err == nil && !open {
		w.reporter.Note(report.Noticef("no turn is open, so nothing was committed").
			Hint("give commit-turn the names of the files; or, to take every change, run: " + w.reporter.Hints.Command("commit-turn --all")))
	}
	for _, w := range slices.Clone(j.worktrees) {
		if err == nil && open && end.Finished {
			err = w.publish(ctx, publishing{noPush: opts.NoPush, turnEnd: true})
		}
	}
	return err
}

// commitNamed commits files whole, and leaves the rest of an open turn unfinished.
func commitNamed(ctx context.Context, w *worktreeJob, opts CommitOptions) error {
	paths, err := w.tree.ChangedUnder(ctx, w.session.Dir, opts.Paths)
	if err != nil {
		return err
	}
	if agent := w.caller("commit-turn"); agent != nil && !opts.DryRun {
		if areOwn, err := decideOnNamed(ctx, w, agent, paths, opts.All); err != nil {
			return err
		} else if areOwn {
			return commitOwn(ctx, w, agent, paths, opts)
		}
	}
	p, err := claimWhole(ctx, w, paths, opts)
	if err != nil {
		return err
	}
	if _, err := w.job.endByHand(ctx, opts, track.Ending{}); err != nil {
		return err
	}
	return w.publish(ctx, p)
}

// endByHand ends the session's open turn, if it has one, in all of its worktrees.
func (j *job) endByHand(ctx context.Context, opts CommitOptions, end track.Ending) (wasOpen bool, err error) {
	open := j.session.Turn("")
	if open == nil || !open.Open {
		return false, nil
	}
	turn := j.session.ForLedger(open)
	turn.Message = opts.Message
	for _, w := range j.visited() {
		if err := w.tracker().EndTurn(ctx, turn, end); err != nil {
			return true, err
		}
	}
	switch {
	case opts.DryRun:
	case j.session.Sessionless:
		j.state.Remove(j.session.Key)
	default:
		err = j.session.Change(ctx, func(stored *ledger.Session) { session.Advance(stored, Event{Kind: TurnFinished}, time.Now()) })
	}
	return true, err
}

// finishAgentsWork lets a verb in an agent's shell act for that agent's session. It reports false for any other call.
func finishAgentsWork(ctx context.Context, w *worktreeJob, verb, message string) (bool, error) {
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return false, err
	}
	call := claims.CommittingCall(l, verb, time.Now())
	if call == nil {
		return false, nil
	}
	if err := w.session.Load(l.Turns[call.Turn].Session); err != nil {
		return false, err
	}
	w.session.Sessionless = false
	return true, w.tracker().FinishSoFar(ctx, l, call, message)
}

// Command is what Run runs.
type Command struct {
	// Activity is what `status` shows meanwhile.
	Activity string
	// RunsGit is true if the command line names git.
	RunsGit bool
	// Run reports whether the command succeeded.
	Run func() bool
}

// Run makes one turn of a command, in a session of its own. If the command fails, its work stays unfinished.
func (e *Engine) Run(ctx context.Context, dir string, command Command, opts CommitOptions) (Result, error) {
	j, w, err := e.begin(Caller{Dir: dir, Session: session.NewName()})
	if err != nil {
		return Result{}, err
	}
	j.session.Sessionless = true
	defer e.state.Remove(j.session.Key)
	if err := openWatchingTurn(ctx, w, command.Activity); err != nil {
		return Result{}, err
	}
	pullProblem := w.reporter.Report.NeedsPerson
	succeeded := command.Run()

	// The command may have changed anything that was read before it.
	w.tree.Forget()
	outcome := w.reporter.Report
	outcome.NeedsPerson = false
	err = j.commitTurnByHand(ctx, w, opts, track.Ending{Finished: succeeded, RanGit: command.RunsGit})
	result := j.result(ctx)
	outcome.NeedsPerson = outcome.NeedsPerson || pullProblem && !outcome.Pushed
	if err == nil && !succeeded {
		w.reporter.Note(report.Noticef("the command failed, so its work was not committed").Hint(w.reporter.Hints.FlushAll()))
	}
	return result, err
}
