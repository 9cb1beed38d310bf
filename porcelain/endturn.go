package porcelain

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ending is how the job's turn ends.
type ending struct {
	finished bool
	// adopts is true if the session's unfinished work joins the turn.
	adopts       bool
	appliesStash bool
	// resumed is true if the turn was told to finish some time ago.
	resumed bool
}

// endTurn records the end of the job's turn. It starts git only for a turn that sync-read opened.
func (w *site) endTurn(ctx context.Context, end ending) error {
	if !w.tree.Store.Exists() {
		return nil
	}
	if err := w.endWatch(ctx, end); err != nil {
		return err
	}
	_, err := w.tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		turn := w.turn
		claims.EndCalls(l, turn.ID)
		if err := w.lastLook(ctx, l, turn.ID); err != nil {
			return err
		}
		turn.State, turn.Ended = ledger.Unfinished, time.Now()
		if l.Turns[turn.ID] = &turn; end.finished {
			turn.State = ledger.Finished
			l.Calls = slices.DeleteFunc(l.Calls, func(call *ledger.Call) bool { return call.Over && l.Turns[call.Turn].Session == turn.Session })
			if end.adopts && !turn.Solo {
				claims.Adopt(l, &turn)
			}
		}
		w.tree.Store.Sweep(l)
		return nil
	})
	return err
}

// endWatch claims what a turn that sync-read opened has changed.
func (w *site) endWatch(ctx context.Context, end ending) error {
	if l, err := w.tree.Store.Read(ctx); err != nil || claims.FindCall(l, claims.WatchID(w.turn.ID)) == nil {
		return err
	}
	err := w.tree.Update(ctx, func(l *ledger.Ledger) {
		if call := claims.FindCall(l, claims.WatchID(w.turn.ID)); call != nil && end.finished && !end.resumed {
			call.Finishing = time.Now()
			w.openTurn(l)
		}
	})
	if err != nil {
		return err
	}
	return w.endShellCall(ctx, claims.WatchID(w.turn.ID), end)
}

// resumeEndings finishes the turns whose commit-turn was killed while it looked for their changes.
func (w *site) resumeEndings(ctx context.Context) error {
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	defer func(own ledger.Turn) { w.turn = own }(w.turn)
	for _, call := range l.Calls {
		if !call.Finishing.IsZero() {
			w.turn = *l.Turns[call.Turn]
			if err := w.endTurn(ctx, ending{finished: true, adopts: true, resumed: true}); err != nil {
				return err
			}
		}
	}
	return nil
}

// lastLook takes in what a formatter has done to an open turn's files since their edits.
func (w *site) lastLook(ctx context.Context, l *ledger.Ledger, id ledger.TurnID) error {
	if turn := l.Turns[id]; turn == nil || turn.State != ledger.Open {
		return nil
	}
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	for path, claim := range l.Claims {
		if !claim.OwnedBy(id) {
			continue
		}
		now, err := w.tree.ReadUnstashed(ctx, l, path, claim.After)
		if err != nil {
			return err
		}
		if now.Same(claim.After) || len(w.tree.Book(l).Writers(path, now)) == 0 {
			claim.After = now
			claim.Join(id)
		}
		if claim.Before != nil && claim.Before.Same(now) && claim.Head == head && !claim.Whole && claim.Staged == nil {
			claim.Release(id)
		}
	}
	return nil
}

// abandonTurn marks a turn that ended unseen. A person may have edited its files
// since, so they are not looked at again.
func (w *site) abandonTurn(ctx context.Context, id ledger.TurnID) error {
	if !w.tree.Store.Exists() {
		return nil
	}
	return w.tree.Update(ctx, func(l *ledger.Ledger) { claims.Abandon(l, id, time.Now()) })
}
