package track

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// turnByHand records a finished turn of the caller's own, whose claims fill makes.
func (t *Tracker) turnByHand(ctx context.Context, message string, fill func(*ledger.Ledger, *ledger.Turn, git.Head) error) (ledger.TurnID, error) {
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	turn := t.Session.ForLedger(session.NewTurn())
	turn.State, turn.Ended, turn.Message = ledger.Finished, time.Now(), message
	_, err = t.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		l.Turns[turn.ID] = &turn
		return fill(l, &turn, head)
	})
	return turn.ID, err
}

// claimAsItIs starts a claim that has no owner yet, in place of any other.
func (t *Tracker) claimAsItIs(ctx context.Context, l *ledger.Ledger, head git.Head, path string) (*ledger.Claim, error) {
	now, err := t.Tree.ReadUnstashed(ctx, l, path, ledger.Image{})
	if err != nil {
		return nil, fmt.Errorf("cannot read %w", err)
	}
	l.Claims[path] = &ledger.Claim{Head: head, After: now}
	claims.MarkAccountedFor(l, path, now)
	return l.Claims[path], nil
}

// ClaimWhole queues files as they are, in a finished turn of their own. Named files were asked for by their paths.
func (t *Tracker) ClaimWhole(ctx context.Context, paths []string, message string, named bool) (ledger.TurnID, error) {
	return t.turnByHand(ctx, message, func(l *ledger.Ledger, turn *ledger.Turn, head git.Head) error {
		turn.Unlimited = true
		for _, path := range paths {
			conflict := claims.ConflictAfterEdit(l.Claims[path])
			claim, err := t.claimAsItIs(ctx, l, head, path)
			if err != nil {
				return err
			}
			claim.Whole, claim.Named, claim.Conflict = true, named, conflict
			claim.Join(turn.ID)
		}
		t.Recorder.Named(l, *turn, paths)
		return nil
	})
}

// FinishAll takes every open and unfinished turn for finished, and lifts the holds that a person's word can lift.
func (t *Tracker) FinishAll(ctx context.Context) error {
	l, _, err := t.DropStaleClaims(ctx)
	if err != nil {
		return err
	}
	for _, turn := range l.Turns {
		if err := t.endWatches(ctx, *turn, Ending{}); err != nil {
			return err
		}
	}
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	_, err = t.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		for _, work := range claims.Pending(l) {
			t.Reporter.Note(report.Noticef("taking the %s turn of %s: %s", work.State, phrase.Quote(work.Session), claims.Describe(work)))
		}
		for id, turn := range l.Turns {
			turn.Unlimited = true
			if turn.State == ledger.Finished {
				continue
			}
			t.Tree.Book(l).ReleaseUndone(id, head)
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

// FinishSoFar makes a finished turn of what an open one has done, for the agent's own commit-turn.
// The call is the command that runs it, whose changes so far are included.
func (t *Tracker) FinishSoFar(ctx context.Context, l *ledger.Ledger, call *ledger.Call, message string) error {
	open := *l.Turns[call.Turn]
	if err := t.readSoFar(ctx, l, call); err != nil {
		return err
	}
	if err := t.settleFiles(ctx, l, open.ID); err != nil {
		return err
	}
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	steered := t.steeredBy(ctx, open)
	_, err = t.update(ctx, func(b *claims.Book) error {
		part := open
		part.ID, part.State, part.Ended, part.Message = session.NewTurn().ID, ledger.Finished, b.Now, message
		part.PartOf = open.ID
		b.ReleaseUndone(open.ID, head)
		claims.SplitOff(b.Ledger, open.ID, &part)
		claims.HandOver(b.Ledger, steered, &part)
		return nil
	})
	return err
}

// readSoFar claims what a command that is still running has changed, and watches it afresh.
func (t *Tracker) readSoFar(ctx context.Context, l *ledger.Ledger, call *ledger.Call) error {
	if err := t.readCommand(ctx, l, call, Ran{}, nil); err != nil || t.Tree.Store.IsDryRun() {
		return err
	}
	return t.BeginShell(ctx, *l.Turns[call.Turn], &ledger.Call{ID: call.ID, Kind: call.Kind, Reach: call.Reach, Mentions: call.Mentions})
}
