package porcelain

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Flush retries a worktree's finished work and unpushed commits. With all it also
// takes open and unfinished turns, and work that is shared, refused or from another branch.
func (e *Engine) Flush(ctx context.Context, c Caller, all bool) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	err = j.session.Introduce(ctx)
	if all && err == nil && e.opts.Commit {
		err = w.finishEverything(ctx)
	}
	if err == nil {
		err = w.publish(ctx, publishing{})
	}
	if err == nil {
		err = errors.Join(w.expireKeptRefs(ctx), w.noteUnfinished(ctx))
	}
	e.Prune(ctx)
	return j.result(ctx), err
}

func (w *site) finishEverything(ctx context.Context) error {
	l, _, err := w.settle(ctx)
	if err != nil {
		return err
	}
	for id := range l.Turns {
		if err := w.endShellCall(ctx, claims.WatchID(id), ending{}); err != nil {
			return err
		}
	}
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	_, err = w.tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		for _, work := range claims.Pending(l) {
			w.reporter.Note(report.Noticef("taking the %s turn of %s: %s", work.State, phrase.Show(work.Session), claims.Describe(work)))
		}
		for id, turn := range l.Turns {
			if turn.Unlimited = true; turn.State == ledger.Finished {
				continue
			}
			if err := w.lastLook(ctx, l, id); err != nil {
				return err
			}
			// The turn itself goes on, and its running calls are still its own.
			turn.State, turn.Ended = ledger.Finished, time.Now()
		}
		for _, claim := range l.Claims {
			claim.Refused, claim.Head.Branch = "", cmp.Or(head.Branch, claim.Head.Branch)
		}
		return nil
	})
	return err
}

func (w *site) noteUnfinished(ctx context.Context) error {
	l, _, err := w.settle(ctx)
	if err != nil {
		return err
	}
	for _, work := range claims.Pending(l) {
		if work.State == ledger.Unfinished {
			w.reporter.Note(report.Noticef("left the unfinished turn of %s alone: %s", phrase.Show(work.Session), claims.Describe(work)).
				Hint(w.reporter.Hints.FlushAll()))
		}
	}
	return nil
}
