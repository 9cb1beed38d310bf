package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// run carries out an intent, and returns the turn of the revert that it has queued, if any.
func (u *Undoer) run(ctx context.Context, intent *ledger.UndoIntent) (revert ledger.TurnID, err error) {
	plan, err := u.plan(ctx, intent, &revert)
	if err == nil {
		err = u.Mover.Run(ctx, ledger.Intent{Undo: intent}, plan)
	}
	if failure, refused := errors.AsType[*move.Failure](err); refused {
		err = fmt.Errorf("nothing more was undone, since %w", failure)
	}
	return revert, err
}

// Finish takes an undo that was killed to its end.
func (u *Undoer) Finish(ctx context.Context, intent *ledger.UndoIntent) error {
	plan, err := u.plan(ctx, intent, new(ledger.TurnID))
	if err != nil {
		return u.Mover.Abandon(ctx, plan, err)
	}
	return u.Mover.Finish(ctx, plan)
}

// plan changes a revert's files itself, since git revert refuses while anything else is staged.
func (u *Undoer) plan(ctx context.Context, intent *ledger.UndoIntent, revert *ledger.TurnID) (move.Plan, error) {
	changes, err := u.Tree.Between(ctx, intent.Head.Commit, intent.To)
	files, restored := move.TransitionsOf(changes), move.Transitions{}
	for _, path := range intent.Restored {
		if step, moves := files[string(path)]; moves {
			restored[string(path)] = step
			delete(files, string(path))
		}
	}
	plan := move.Plan{
		Verb: "undo", Files: u.Mover.Entries(files), Index: move.TransitionsOf(changes),
		MoveIntent: ledger.MoveIntent{Branch: intent.Head.Branch, From: intent.Head.Commit, To: intent.To, Replaced: intent.Dropped, Commits: intent.Commits},
		Conclude:   func(ctx context.Context) (move.Record, error) { return u.release(ctx, intent, changes.Paths()) },
	}
	switch {
	case intent.Message != "":
		plan.To, plan.Needs = plan.From, []git.ID{intent.To}
		plan.Conclude = func(ctx context.Context) (_ move.Record, err error) {
			*revert, err = u.queueRevert(ctx, intent, changes)
			return nil, err
		}
	case !intent.Hard:
		plan.Files, plan.Index = nil, restored
	}
	return plan, err
}

// release makes the changes of dropped commits nobody's.
func (u *Undoer) release(ctx context.Context, intent *ledger.UndoIntent, paths []string) (move.Record, error) {
	before, err := u.Tree.Store.Read(ctx)
	if err != nil {
		return nil, err
	}
	var turns []ledger.TurnID
	for _, id := range intent.Dropped {
		if record := before.Commit(id, intent.Head.Branch); record != nil && !intent.Hard {
			turns = append(turns, record.Turns...)
		}
	}
	u.markUndone(intent)
	return func(l *ledger.Ledger) error {
		for _, path := range paths {
			now, err := u.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
			if err != nil {
				return err
			}
			// A command that runs this undo must not find the edit as its own.
			claims.MarkAccountedFor(l, path, now)
			if claim := l.Claims[path]; claim != nil {
				claim.Release(turns...)
			}
		}
		claims.ForgetSolvedProblem(l)
		return nil
	}, nil
}

// queueRevert claims the reverted files, unless someone has edited one since a kill.
func (u *Undoer) queueRevert(ctx context.Context, intent *ledger.UndoIntent, changes ledger.ByPath[git.Change]) (ledger.TurnID, error) {
	paths := changes.Paths()
	found, err := u.Mover.OnDisk(ctx, paths)
	if err != nil {
		return "", err
	}
	if edited := slices.DeleteFunc(changes.Paths(), func(path string) bool { return found[path] == changes[path].New }); len(edited) > 0 {
		u.Reporter.Note(report.Problemf("someone has changed %s during an undo, so its revert is left uncommitted", phrase.List(edited)).
			Hint("see git status, then run: " + u.Reporter.Hints.Command("commit-turn "+phrase.PathArguments(paths))))
		return "", nil
	}
	turn, err := u.Tracker.ClaimWhole(ctx, paths, intent.Message, true)
	if err == nil {
		u.markUndone(intent)
	}
	return turn, err
}
