package porcelain

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// byHand is the host of sessions that people and scripts open.
const byHand = "cli"

// Caller is who calls a verb, and from where.
type Caller struct {
	// Dir is an absolute directory in the worktree.
	Dir string
	// Session is "ID" for a session by hand, "HOST/ID" for an agent's, or empty for none.
	Session string
	// Hook is true if an agent waits for the call, and so must not wait for locks.
	Hook bool
}

// begin starts a job for a caller. One without a session gets a nameless one per worktree.
func (e *Engine) begin(c Caller) (*job, *worktree, error) {
	j, w, err := e.jobByHand(c.Dir)
	if err != nil {
		return nil, nil, err
	}
	j.byHand = !c.Hook
	key := ledger.SessionKey(byHand + "/" + c.Session)
	if c.Session == "" {
		key = ledger.SessionKey(byHand + " " + w.repo.Top)
	} else if host, _, ok := strings.Cut(c.Session, "/"); ok && slices.Contains(e.opts.Hosts, host) {
		key = ledger.SessionKey(c.Session)
	}
	if j.session, err = e.state.Session(key); err != nil {
		return nil, nil, err
	}
	if j.session.Host == "" {
		j.session.Host, _, _ = strings.Cut(strings.Replace(string(key), " ", "/", 1), "/")
		j.session.Name = string(key)
	}
	if j.solo = c.Session == ""; j.solo {
		j.session.Name, j.session.Closed = byHand+"/"+newName(), nil
	}
	return j, w, nil
}

// register stores the job's session as live.
func (j *job) register(ctx context.Context, change func(*ledger.Session)) error {
	host, name := j.session.Host, j.session.Name
	return j.changeSession(ctx, func(session *ledger.Session) {
		session.Host, session.Name, session.Seen, session.Ended = host, name, time.Now(), false
		change(session)
	})
}

// introduce stores a named session that is new, so that it can keep notes and closed branches.
func (j *job) introduce(ctx context.Context) error {
	if j.solo || !j.session.Seen.IsZero() {
		return nil
	}
	return j.register(ctx, func(session *ledger.Session) { session.Activity = "idle" })
}

// SyncRead pulls, and opens a turn that takes every change until CommitTurn.
func (e *Engine) SyncRead(ctx context.Context, c Caller) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if err := w.watch(ctx, "between sync-read and commit-turn"); err != nil {
		return Result{}, err
	}
	// A script that stops at the failure would not expect that.
	if w.report.NeedsPerson && !c.Hook && e.opts.Commit {
		w.note(Notice, "a turn is open all the same, and takes every change until commit-turn")
	}
	return j.result(ctx), nil
}

func (w *worktree) watch(ctx context.Context, activity string) error {
	if open := w.session.Turn(""); w.solo && open != nil {
		if err := w.abandonTurn(ctx, open.ID); err != nil {
			return err
		}
		w.state.Remove(w.session.Key)
	}
	var turn *ledger.SessionTurn
	opened := false
	err := w.register(ctx, func(session *ledger.Session) {
		if turn = session.Turn(""); turn == nil || !turn.Open {
			turn, opened = openTurn(session, Event{}), true
		}
		turn.Watching, session.Activity = true, activity
	})
	if err != nil {
		return err
	}
	w.setTurn(turn)
	pullEach(ctx, []*worktree{w}, opened)
	l, err := w.store.Read(ctx)
	if err != nil || !w.opts.Commit || claims.FindCall(l, claims.WatchID(turn.ID)) != nil {
		return err
	}
	return w.beginShellCall(ctx, claims.WatchID(turn.ID), ledger.WatchCall)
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
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	return j.commitTurnByHand(ctx, w, opts, ending{finished: true, adopts: true})
}

func (j *job) commitTurnByHand(ctx context.Context, w *worktree, opts CommitOptions, end ending) (Result, error) {
	j.visited()
	if opts.DryRun {
		for _, w := range j.worktrees {
			w.store.Rehearse()
		}
	}
	if opts.All || len(opts.Paths) > 0 {
		err := w.commitNamed(ctx, opts)
		return j.result(ctx), err
	}
	open, err := j.endByHand(ctx, opts, end)
	if err == nil && !open {
		w.note(Notice, "no turn is open, so nothing was committed\nhint: name the files with %s, or take every change with --all", w.hints().For("commit-turn PATH..."))
	}
	for _, w := range slices.Clone(j.worktrees) {
		if err == nil && open && end.finished {
			err = w.publish(ctx, publishing{noPush: opts.NoPush})
		}
	}
	return j.result(ctx), err
}

// commitNamed commits files whole, and leaves the rest of an open turn unfinished.
func (w *worktree) commitNamed(ctx context.Context, opts CommitOptions) error {
	paths, err := w.changedUnder(ctx, opts.Paths)
	if err != nil {
		return err
	}
	p, err := w.claimWhole(ctx, paths, opts)
	if err != nil {
		return err
	}
	if _, err := w.endByHand(ctx, opts, ending{}); err != nil {
		return err
	}
	return w.publish(ctx, p)
}

// endByHand ends the session's open turn, if it has one, in all of its worktrees.
func (j *job) endByHand(ctx context.Context, opts CommitOptions, end ending) (wasOpen bool, err error) {
	turn := j.session.Turn("")
	if turn == nil || !turn.Open {
		return false, nil
	}
	j.setTurn(turn)
	j.turn.Message = opts.Message
	for _, w := range j.visited() {
		if err := w.endTurn(ctx, end); err != nil {
			return true, err
		}
	}
	switch {
	case opts.DryRun:
	case j.solo:
		j.state.Remove(j.session.Key)
	default:
		err = j.changeSession(ctx, func(session *ledger.Session) { advance(session, Event{Kind: TurnFinished}, time.Now()) })
	}
	return true, err
}
