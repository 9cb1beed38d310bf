package undo

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Finish takes an undo to its end from its intent, so it serves after a crash too. It returns the turn of a revert that it has queued.
func (u *Undoer) Finish(ctx context.Context, intent *ledger.UndoIntent) (revert ledger.TurnID, err error) {
	if intent.Message == "" {
		return "", u.finishReset(ctx, intent)
	}
	return u.finishRevert(ctx, intent)
}

func (u *Undoer) softReset(ctx context.Context, job *undoing) error {
	intent := u.intent(job.head, job.unpushed)
	intent.Dropped, intent.To = git.IDs(job.unpushed), job.unpushed[len(job.unpushed)-1].Parent()
	if err := u.Tree.Intend(ctx, ledger.Intent{Undo: intent}); err != nil {
		return err
	}
	err := worktree.RetryOnLock(func() error {
		return u.Tree.Repo.SwapRef(ctx, git.BranchRef(job.head.Branch), job.head.Commit, intent.To, "undo")
	})
	if err != nil {
		return errors.Join(err, u.Tree.ClearIntent(ctx))
	}
	u.Reporter.Note(report.Noticef("took back %s; its changes are staged, and will not be committed again by themselves", shortIDs(job.unpushed)))
	return u.finishReset(ctx, intent)
}

func (u *Undoer) finishReset(ctx context.Context, intent *ledger.UndoIntent) error {
	tip, err := u.Tree.Repo.Resolve(ctx, git.BranchRef(intent.Head.Branch))
	if err != nil {
		return err
	}
	if kept, err := u.Tree.Repo.Contains(ctx, tip, intent.Head.Commit); err != nil || kept {
		return errors.Join(err, u.Tree.ClearIntent(ctx))
	}
	changes, err := u.Tree.Between(ctx, intent.To, intent.Head.Commit)
	if err != nil {
		return err
	}
	u.markUndone(intent)
	_, err = u.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		var turns []ledger.TurnID
		for _, id := range intent.Dropped {
			if record := l.Commit(id, intent.Head.Branch); record != nil {
				turns = append(turns, record.Turns...)
			}
		}
		for path := range changes {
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
		l.Intent = nil
		l.Forget(intent.Head.Branch, intent.Dropped...)
		claims.ForgetSolvedProblem(l)
		return nil
	})
	return err
}

// takeOut replays the branch without the unpushed commits, and reverts the pushed ones. It works both out before it does either.
func (u *Undoer) takeOut(ctx context.Context, job *undoing) (ledger.TurnID, error) {
	if len(job.pushed) > 0 && u.CannotCommit != nil {
		return "", u.CannotCommit
	}
	move, obstacle, err := u.planReplay(ctx, job)
	var tree git.ID
	if err == nil && obstacle == "" && len(job.pushed) > 0 {
		tree, obstacle, err = u.planRevert(ctx, move.To, job.pushed)
	}
	if err == nil && obstacle == "" {
		obstacle, err = u.dirtyInTheWay(ctx, [][2]git.ID{{move.From, move.To}, {move.To, cmp.Or(tree, move.To)}})
	}
	if err != nil {
		return "", err
	}
	if obstacle != "" {
		instead := "git revert " + shortIDs(job.pushed)
		if len(job.unpushed) > 0 {
			instead = "git rebase -i " + cmp.Or(job.unpushed[len(job.unpushed)-1].Parent().Short(), "--root")
		}
		u.Reporter.Note(report.Problemf("nothing was undone, since taking back %s %s", shortIDs(slices.Concat(job.unpushed, job.pushed)), obstacle).
			Hint("with everything committed or stashed, run: " + u.Reporter.Hints.Shell(instead)))
		return "", nil
	}
	if len(job.unpushed) > 0 {
		if err := u.replay(ctx, job, move); err != nil || tree == "" {
			return "", err
		}
	}
	return u.revert(ctx, git.Head{Branch: job.head.Branch, Commit: move.To}, tree, job.pushed)
}

// planReplay copies the commits above the unpushed ones onto what lies below. With none to take back, the move goes nowhere.
func (u *Undoer) planReplay(ctx context.Context, job *undoing) (move *ledger.MoveIntent, obstacle string, err error) {
	move = &ledger.MoveIntent{Branch: job.head.Branch, From: job.head.Commit, To: job.head.Commit}
	if len(job.unpushed) == 0 {
		return move, "", nil
	}
	if move.To = job.unpushed[len(job.unpushed)-1].Parent(); move.To == "" {
		return nil, "would rewrite the first commit", nil
	}
	above, err := u.Tree.Repo.Log(ctx, git.Range{From: []git.ID{move.From}, Not: []git.ID{move.To}})
	if err != nil {
		return nil, "", err
	}
	move.Replaced = git.IDs(above)
	above = slices.DeleteFunc(above, func(commit git.Commit) bool { return contains(job.unpushed, commit.ID) })
	for _, commit := range above {
		if record := job.ledger.Commit(commit.ID, move.Branch); record == nil || record.Blocked == claims.NotATurnsWork || record.Pushed || len(commit.Parents) != 1 {
			return nil, "would rewrite " + commit.ID.Short() + ", which is a merge or not a turn's", nil
		}
	}
	_, conflicts, err := u.Pusher.Rebuild(ctx, above, job.ledger, move)
	if errors.Is(err, git.ErrConflict) {
		return nil, "clashes with later commits in " + phrase.List(conflicts), nil
	}
	return move, "", err
}

// planRevert returns the tree that a commit would have without the changes of others.
func (u *Undoer) planRevert(ctx context.Context, onto git.ID, commits []git.Commit) (tree git.ID, obstacle string, err error) {
	entries := ledger.ByPath[git.Entry]{}
	for _, commit := range commits {
		reverse, err := u.Tree.Between(ctx, commit.ID, commit.Parent())
		if err != nil {
			return "", "", err
		}
		since, err := u.Tree.Between(ctx, commit.ID, onto)
		if err != nil {
			return "", "", err
		}
		var conflicts []string
		for _, path := range reverse.Paths() {
			now, planned := entries[path]
			if later, changed := since[path]; !planned && changed {
				now = later.New
			} else if !planned {
				now = reverse[path].Old
			}
			if entries[path], err = u.mergeEntries(ctx, now, reverse[path]); errors.Is(err, git.ErrConflict) {
				conflicts = append(conflicts, path)
			} else if err != nil {
				return "", "", err
			}
		}
		if len(conflicts) > 0 {
			return "", "clashes with later commits in " + phrase.List(conflicts), nil
		}
	}
	tree, err = u.Tree.Repo.TreeWith(ctx, onto, entries, u.Tree.Scratch("undo-index"))
	if err != nil {
		return "", "", err
	}
	// A file that takes the place of a folder would take a later commit's files with it.
	changes, err := u.Tree.Between(ctx, onto, tree)
	if others := slices.DeleteFunc(changes.Paths(), func(path string) bool { _, planned := entries[path]; return planned }); len(others) > 0 {
		return "", "clashes with later commits in " + phrase.List(others), err
	}
	if err == nil && len(changes) == 0 {
		return "", "would change no file", nil
	}
	return tree, "", err
}

func (u *Undoer) mergeEntries(ctx context.Context, now git.Entry, change git.Change) (merged git.Entry, err error) {
	switch {
	case now == change.Old || now == change.New:
		return change.New, nil
	case !now.Mode.IsFile() || !change.Old.Mode.IsFile() || !change.New.Mode.IsFile():
		return merged, git.ErrConflict
	}
	if merged = now; change.Old.Mode != change.New.Mode {
		merged.Mode = change.New.Mode
	}
	merged.ID, err = u.Tree.Repo.MergeBlobs(ctx, now.ID, change.Old.ID, change.New.ID)
	return merged, err
}

func (u *Undoer) dirtyInTheWay(ctx context.Context, moves [][2]git.ID) (obstacle string, err error) {
	status, err := u.Tree.Repo.Status(ctx)
	if err != nil {
		return "", err
	}
	for _, move := range moves {
		changes, err := u.Tree.Between(ctx, move[0], move[1])
		if paths := u.Tree.InTheWay(changes, status); err != nil || len(paths) > 0 {
			return "would overwrite the uncommitted " + phrase.List(paths), err
		}
	}
	return "", nil
}

func (u *Undoer) replay(ctx context.Context, job *undoing, move *ledger.MoveIntent) error {
	undone := u.intent(job.head, job.unpushed)
	if err := u.switchFiles(ctx, ledger.Intent{Move: move}, job.head, move.To); err != nil {
		return err
	}
	if moved, err := u.Pusher.FinishMove(ctx, move); err != nil || !moved {
		return cmp.Or(err, errors.New("nothing was undone, since someone has committed meanwhile"))
	}
	u.markUndone(undone)
	u.Reporter.Note(report.Noticef("took the unpushed %s out of %s and its files", shortIDs(job.unpushed), phrase.Quote(move.Branch)))
	changes, err := u.Tree.Between(ctx, move.From, move.To)
	if err != nil {
		return err
	}
	return errors.Join(u.Tracker.Pulled(ctx, changes), u.Tree.Update(ctx, claims.ForgetSolvedProblem))
}

func (u *Undoer) switchFiles(ctx context.Context, intent ledger.Intent, head git.Head, to git.ID) error {
	if err := u.Tree.Intend(ctx, intent); err != nil {
		return err
	}
	failure, err := u.Pusher.Puller.MoveFiles(ctx, head, to, func() error { return u.Tree.Repo.SwitchFiles(ctx, head.Commit, to) })
	if failure != nil {
		return errors.Join(failure, err, u.Tree.ClearIntent(ctx))
	}
	return err
}

// revert changes the files itself, since git revert refuses while anything else is staged.
func (u *Undoer) revert(ctx context.Context, head git.Head, tree git.ID, commits []git.Commit) (ledger.TurnID, error) {
	intent := u.intent(head, commits)
	intent.To, intent.Message = tree, revertMessage(commits)
	if err := u.switchFiles(ctx, ledger.Intent{Undo: intent}, head, tree); err != nil {
		return "", err
	}
	u.Reporter.Note(report.Noticef("%s is pushed, so a new commit reverts it", shortIDs(commits)))
	return u.finishRevert(ctx, intent)
}

// finishRevert queues the reverted files, if they have all moved and nobody has touched one since.
func (u *Undoer) finishRevert(ctx context.Context, intent *ledger.UndoIntent) (ledger.TurnID, error) {
	if err := u.Pusher.Puller.PutBack(ctx); err != nil {
		return "", err
	}
	head, headErr := u.Tree.Repo.Head(ctx)
	changes, diffErr := u.Tree.Between(ctx, intent.Head.Commit, intent.To)
	staged, stagedErr := u.Tree.Repo.Staged(ctx, intent.To, git.NoRenames)
	refreshErr := worktree.RetryOnLock(func() error { return u.Tree.Repo.RefreshIndex(ctx) })
	modified, modifiedErr := u.Tree.Repo.Modified(ctx)
	if err := errors.Join(headErr, diffErr, stagedErr, refreshErr, modifiedErr); err != nil {
		return "", err
	}
	isReverted := func(path string) bool { _, reverted := changes[path]; return reverted }
	unmoved := slices.DeleteFunc(worktree.ByPath(staged).Paths(), func(path string) bool { return !isReverted(path) })
	switch {
	case len(unmoved) == len(changes):
		u.Reporter.Note(report.Noticef("an undo was interrupted before it had changed anything"))
		return "", u.Tree.ClearIntent(ctx)
	case len(unmoved) > 0 || head != intent.Head || slices.ContainsFunc(modified, isReverted):
		u.Reporter.Note(report.Problemf("an undo was interrupted, and HEAD or %s has changed since, so its revert is left uncommitted", phrase.List(changes.Paths())).
			Hint("see git status, then run: " + u.Reporter.Hints.Command("commit-turn "+phrase.PathArguments(changes.Paths()))))
		return "", u.Tree.ClearIntent(ctx)
	}
	u.Tree.Forget()
	turn, err := u.Tracker.ClaimWhole(ctx, changes.Paths(), intent.Message, true)
	if err != nil {
		return "", err
	}
	u.markUndone(intent)
	return turn, u.Tree.ClearIntent(ctx)
}
