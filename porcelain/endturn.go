package porcelain

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ending is how the job's turn ends.
type ending struct {
	finished bool
	// adopts is true if the session's unfinished work joins the turn.
	adopts       bool
	appliesStash bool
}

// endTurn records the end of the job's turn. It starts git only for a turn that sync-read opened.
func (w *worktree) endTurn(ctx context.Context, end ending) error {
	if !w.store.Exists() {
		return nil
	}
	if err := w.endShellCall(ctx, watchID(w.turn.ID), end.appliesStash); err != nil {
		return err
	}
	_, err := w.store.Update(ctx, func(l *ledger.Ledger) error {
		turn := w.turn
		endCalls(l, turn.ID)
		if err := w.lastLook(ctx, l, turn.ID); err != nil {
			return err
		}
		turn.State, turn.Ended = ledger.Unfinished, time.Now()
		if l.Turns[turn.ID] = &turn; end.finished {
			turn.State = ledger.Finished
			l.Calls = slices.DeleteFunc(l.Calls, func(call *ledger.Call) bool { return call.Over && l.Turns[call.Turn].Session == turn.Session })
			if end.adopts && !turn.Solo {
				adopt(l, &turn)
			}
		}
		w.store.Sweep(l)
		return nil
	})
	return err
}

func watchID(turn ledger.TurnID) string { return "watch " + string(turn) }

// endCalls stops a turn's calls from counting as running.
func endCalls(l *ledger.Ledger, id ledger.TurnID) {
	l.Calls = slices.DeleteFunc(l.Calls, func(call *ledger.Call) bool { return call.Turn == id && call.Kind == ledger.WatchCall })
	for _, call := range l.Calls {
		call.Over = call.Over || call.Turn == id
	}
}

// lastLook takes in what a formatter has done to an open turn's files since their edits.
func (w *worktree) lastLook(ctx context.Context, l *ledger.Ledger, id ledger.TurnID) error {
	if turn := l.Turns[id]; turn == nil || turn.State != ledger.Open {
		return nil
	}
	head, err := w.repo.Head(ctx)
	if err != nil {
		return err
	}
	for path, claim := range l.Claims {
		if !claim.OwnedBy(id) {
			continue
		}
		now, err := w.look(ctx, l, path, claim.After)
		if err != nil {
			return err
		}
		if now.Same(claim.After) || len(w.writers(l, path, now)) == 0 {
			claim.After = now
			claim.Join(id)
		}
		if claim.Before != nil && claim.Before.Same(now) && claim.Head == head && !claim.Whole && claim.Staged == nil {
			claim.Release(id)
		}
	}
	return nil
}

// adopt hands the unfinished work of a session's earlier turns to turn.
func adopt(l *ledger.Ledger, turn *ledger.Turn) {
	earlier := func(id ledger.TurnID) bool {
		return l.Turns[id].Session == turn.Session && l.Turns[id].State == ledger.Unfinished
	}
	for _, claim := range l.Claims {
		if adopted := slices.DeleteFunc(ownerIDs(claim), func(id ledger.TurnID) bool { return !earlier(id) }); len(adopted) > 0 {
			claim.Release(adopted...)
			claim.Join(turn.ID)
		}
	}
	for _, commit := range l.Commits {
		if slices.ContainsFunc(commit.Turns, earlier) {
			commit.Turns = appendNew(slices.DeleteFunc(commit.Turns, earlier), turn.ID)
		}
	}
}

// abandonTurn marks a turn that ended unseen. A person may have edited its files
// since, so they are not looked at again.
func (w *worktree) abandonTurn(ctx context.Context, id ledger.TurnID) error {
	if !w.store.Exists() {
		return nil
	}
	return w.update(ctx, func(l *ledger.Ledger) { abandon(l, id) })
}

func abandon(l *ledger.Ledger, id ledger.TurnID) {
	endCalls(l, id)
	if turn := l.Turns[id]; turn != nil && turn.State == ledger.Open {
		turn.State, turn.Ended = ledger.Unfinished, time.Now()
	}
}

// settle brings the ledger up to date with what has happened outside any turn.
// It returns the files that a running call seems to be changing.
func (w *worktree) settle(ctx context.Context) (l *ledger.Ledger, inFlux map[string]bool, err error) {
	inFlux = map[string]bool{}
	l, err = w.store.Update(ctx, func(l *ledger.Ledger) error {
		for id, turn := range l.Turns {
			if turn.State != ledger.Open || findCall(l, watchID(id)) != nil {
				continue
			}
			if session, err := w.state.Session(turn.Session); err == nil && time.Since(session.Seen) > silenceLimit {
				abandon(l, id)
			}
		}
		var theirs []string
		for _, path := range l.Claims.Paths() {
			claim := l.Claims[path]
			if len(l.OwnersIn(claim, ledger.Open)) > 0 {
				continue
			}
			switch now, err := w.look(ctx, l, path, claim.After); {
			case err != nil:
				return err
			case now.Same(claim.After):
				claim.After = now
			case len(w.writers(l, path, now)) > 0:
				inFlux[path] = true
			default:
				theirs = append(theirs, path)
			}
		}
		if len(theirs) > 0 {
			w.giveUp(l, theirs)
		}
		return nil
	})
	return l, inFlux, err
}
