package track

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Ending is how a turn ends.
type Ending struct {
	Finished bool
	// Adopts is true if the session's unfinished work may join the turn.
	Adopts bool
	// RanGit is true if the command of a turn that `run` opened names git.
	RanGit bool
}

// EndTurn records the end of a turn. It starts git only for a turn that sync-read
// opened, that has left a command in the background, or beside which a person has worked.
func (t *Tracker) EndTurn(ctx context.Context, turn ledger.Turn, end Ending) error {
	if !t.Tree.Store.Exists() {
		return nil
	}
	if err := t.endWatches(ctx, turn, end); err != nil {
		return err
	}
	return t.closeTurn(ctx, turn, end)
}

func (t *Tracker) closeTurn(ctx context.Context, turn ledger.Turn, end Ending) error {
	t.Recorder.Ended(ctx, turn, end.Finished)
	var steered []ledger.TurnID
	if end.Finished && end.Adopts {
		steered = t.steeredBy(ctx, turn)
	}
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	l, err := t.update(ctx, func(b *claims.Book) error {
		b.ReleaseUndone(turn.ID, head)
		ended := claims.MarkOpen(b.Ledger, turn)
		if b.End(turn.ID, ledger.Unfinished); end.Finished {
			ended.State = ledger.Finished
			b.Calls = slices.DeleteFunc(b.Calls, func(call *ledger.Call) bool {
				return call.Over && call.Returned.IsZero() && b.Turns[call.Turn].Session == turn.Session
			})
		}
		t.settleTurns(b, head)
		claims.HandOver(b.Ledger, steered, ended)
		t.Tree.Store.Sweep(b.Ledger)
		return nil
	})
	if err != nil {
		return err
	}
	t.tellUnfinished(l)
	return t.tellAllLeftOut(ctx, l, turn)
}

// endWatches accounts for what has changed outside a turn's calls: in its own files, in all
// files if sync-read opened it, and since one of its commands went into the background.
func (t *Tracker) endWatches(ctx context.Context, turn ledger.Turn, end Ending) error {
	isWatch := func(call *ledger.Call) bool { return call.Turn == turn.ID && call.Kind == ledger.WatchCall }
	l, err := t.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	if err := t.settleFiles(ctx, l, turn.ID); err != nil || !slices.ContainsFunc(l.Calls, isWatch) {
		return err
	}
	l, err = t.update(ctx, func(b *claims.Book) error {
		if call := claims.FindCall(b.Ledger, claims.WatchID(turn.ID)); call != nil && end.Finished {
			call.Finishing = b.Now
			claims.MarkOpen(b.Ledger, turn)
		}
		if call := claims.FindCall(b.Ledger, claims.BackgroundID(turn.ID)); call != nil {
			call.Returned = b.Now
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, call := range l.Calls {
		if isWatch(call) {
			err = errors.Join(err, t.readCommand(ctx, l, call, Ran{Git: end.RanGit}, doubtOf(call, time.Time{})))
		}
	}
	return err
}

// doubtOf is for a call whose changes are read some time after it was over, or at once if that time is zero.
func doubtOf(call *ledger.Call, over time.Time) doubt {
	return func(e claims.Edit) string {
		switch {
		case !over.IsZero() && e.After.Exists() && changedSince(e.After, over):
			return hold.ChangedAfterTurn
		case !call.Returned.IsZero() && !over.IsZero() && !e.After.Exists():
			return hold.ChangedAfterTurn
		}
		return ""
	}
}

// CatchUp reads the changes that a timeout or a kill has left unread: those of
// commands that have returned, and of turns that commit-turn was finishing.
func (t *Tracker) CatchUp(ctx context.Context) error {
	l, err := t.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	for _, call := range claims.Unread(l) {
		if err := t.readCommand(ctx, l, call, Ran{}, doubtOf(call, call.Returned)); err != nil {
			return err
		}
	}
	for _, call := range l.Calls {
		if call.Finishing.IsZero() {
			continue
		}
		if err := t.readCommand(ctx, l, call, Ran{}, doubtOf(call, call.Finishing)); err != nil {
			return err
		}
		if err := t.closeTurn(ctx, *l.Turns[call.Turn], Ending{Finished: true, Adopts: true}); err != nil {
			return err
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
	t.Recorder.Abandoned(ctx, id)
	l, err := t.update(ctx, func(b *claims.Book) error { b.Abandon(id); return nil })
	if err != nil {
		return err
	}
	t.tellUnfinished(l)
	return t.tellAllLeftOut(ctx, l, ledger.Turn{ID: id, Listener: t.Session.Listener()})
}

// tellUnfinished tells an agent's session, once for each turn, of the work that was cut short.
func (t *Tracker) tellUnfinished(l *ledger.Ledger) {
	for _, work := range claims.Pending(l) {
		turn := l.Turns[work.ID]
		if turn.State == ledger.Unfinished && turn.Session == t.Session.Key && t.Session.Host != session.CLIHost {
			t.Reporter.Note(report.Unfinished(work, t.Reporter.Hints).Once("unfinished " + string(turn.ID)))
		}
	}
}
