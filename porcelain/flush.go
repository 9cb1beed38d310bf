package porcelain

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Flush retries a worktree's finished work and unpushed commits. With all it also
// takes open and unfinished turns, and work that is shared, refused or from another branch.
func (e *Engine) Flush(ctx context.Context, c Caller, all bool) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error {
		if all {
			if err := decideOnAllWork(ctx, w, "flush", "flush --all", "publish every turn's work, finished or not"); err != nil {
				return err
			}
		}
		defer e.Prune(ctx)
		w.overrides = overrides{pause: all, wholeTurns: all, checksBefore: time.Now()}
		err := w.session.Introduce(ctx)
		if all && err == nil && w.opts.Commit {
			err = w.tracker().FinishAll(ctx)
		}
		if err == nil {
			err = w.publish(ctx, publishing{})
		}
		if err != nil {
			return err
		}
		return errors.Join(unlessLocked(w.withRepoLock(ctx, false, func(w *lockedJob) error { return w.mover().Expire(ctx) })), noteUnfinished(ctx, w))
	})
}

func noteUnfinished(ctx context.Context, w *worktreeJob) error {
	l, _, err := w.tracker().DropStaleClaims(ctx)
	if err != nil {
		return err
	}
	for _, work := range claims.Pending(l) {
		if work.State == ledger.Unfinished {
			w.reporter.Note(report.Noticef("left the unfinished turn of %s alone: %s", phrase.Quote(work.Session), claims.Describe(work)).
				Hint(hold.KeepOrRestore(work.ID, w.reporter.Hints)))
		}
	}
	return nil
}

// Prune forgets sessions that have been silent for a week and have nothing queued.
func (e *Engine) Prune(ctx context.Context) {
	e.state.Prune(func(session *ledger.Session) bool {
		j := e.tidyingJob("/")
		j.session.Session = session
		return slices.ContainsFunc(j.visited(), func(w *worktreeJob) bool {
			l, err := w.tree.Store.Read(ctx)
			isIts := func(turn *ledger.Turn) bool { return turn.Listener == session.Key || turn.Session == session.Key }
			return err != nil || slices.ContainsFunc(slices.Collect(maps.Values(l.Turns)), isIts)
		})
	})
}
