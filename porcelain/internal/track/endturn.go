package track

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Ending is how a turn ends.
type Ending struct {
	Finished bool
	// Adopts is true if the session's unfinished work joins the turn.
	Adopts       bool
	AppliesStash bool
	// Named are the paths in a command line.
	Named []string
	// resumed is true if the turn was told to finish some time ago.
	resumed bool
}

// EndTurn records the end of a turn. It starts git only for a turn that sync-read opened.
func (t *Tracker) EndTurn(ctx context.Context, turn ledger.Turn, end Ending) error {
	if !t.Tree.Store.Exists() {
		return nil
	}
	if err := t.endWatch(ctx, turn, end); err != nil {
		return err
	}
	// This may start git, and so must not wait until the ledger is locked.
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	_, err = t.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		claims.EndCalls(l, turn.ID)
		if err := t.refreshClaims(ctx, l, turn.ID, head); err != nil {
			return err
		}
		turn.State, turn.Ended = ledger.Unfinished, time.Now()
		if l.Turns[turn.ID] = &turn; end.Finished {
			turn.State = ledger.Finished
			l.Calls = slices.DeleteFunc(l.Calls, func(call *ledger.Call) bool { return call.Over && l.Turns[call.Turn].Session == turn.Session })
			if end.Adopts && !turn.Solo {
				claims.Adopt(l, &turn)
			}
		}
		t.Tree.Store.Sweep(l)
		return nil
	})
	return err
}

// endWatch claims what a turn that sync-read opened has changed.
func (t *Tracker) endWatch(ctx context.Context, turn ledger.Turn, end Ending) error {
	if l, err := t.Tree.Store.Read(ctx); err != nil || claims.FindCall(l, claims.WatchID(turn.ID)) == nil {
		return err
	}
	err := t.Tree.Update(ctx, func(l *ledger.Ledger) {
		if call := claims.FindCall(l, claims.WatchID(turn.ID)); call != nil && end.Finished && !end.resumed {
			call.Finishing = time.Now()
			claims.MarkOpen(l, turn)
		}
	})
	if err != nil {
		return err
	}
	return t.EndShell(ctx, turn, claims.WatchID(turn.ID), end)
}

// Resume finishes the turns whose commit-turn was killed while it looked for their changes.
func (t *Tracker) Resume(ctx context.Context) error {
	l, err := t.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	for _, call := range l.Calls {
		if !call.Finishing.IsZero() {
			if err := t.EndTurn(ctx, *l.Turns[call.Turn], Ending{Finished: true, Adopts: true, resumed: true}); err != nil {
				return err
			}
		}
	}
	return nil
}

// refreshClaims takes in what a formatter has done to an open turn's files since their edits.
func (t *Tracker) refreshClaims(ctx context.Context, l *ledger.Ledger, id ledger.TurnID, head git.Head) error {
	if turn := l.Turns[id]; turn == nil || turn.State != ledger.Open {
		return nil
	}
	for path, claim := range l.Claims {
		if !claim.OwnedBy(id) {
			continue
		}
		now, err := t.Tree.ReadUnstashed(ctx, l, path, claim.After)
		if err != nil {
			return err
		}
		if now.Same(claim.After) || len(t.Tree.Book(l).Writers(path, now)) == 0 {
			claim.After = now
			claim.Join(id)
		}
		if claim.Before != nil && claim.Before.Same(now) && claim.Head == head && !claim.Whole && claim.Staged == nil {
			claim.Release(id)
		}
	}
	return nil
}

// Abandon marks a turn that ended unseen. A person may have edited its files
// since, so they are not looked at again.
func (t *Tracker) Abandon(ctx context.Context, id ledger.TurnID) error {
	if !t.Tree.Store.Exists() {
		return nil
	}
	return t.Tree.Update(ctx, func(l *ledger.Ledger) { claims.Abandon(l, id, time.Now()) })
}
