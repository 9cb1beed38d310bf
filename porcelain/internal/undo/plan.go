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
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (u *Undoer) softReset(ctx context.Context, job *undoing) (err error) {
	intent := u.intent(job.head, job.unpushed)
	intent.Dropped, intent.To = git.IDs(job.unpushed), job.unpushed[len(job.unpushed)-1].Parent()
	intent.Restored, _, err = u.uncommitted(ctx, job.head.Commit, intent.To)
	if err != nil {
		return err
	}
	if _, err := u.run(ctx, intent); err != nil {
		return err
	}
	u.Reporter.Note(report.Noticef("took back %s; what is left of its changes is staged, and will not be committed again by itself", shortIDs(job.unpushed)))
	return nil
}

// takeOut replays the branch without the unpushed commits, and reverts the pushed ones. It works both out before it does either.
func (u *Undoer) takeOut(ctx context.Context, job *undoing) (ledger.TurnID, error) {
	if len(job.pushed) > 0 && u.CannotCommit != nil {
		return "", u.CannotCommit
	}
	replay, revert, obstacle, err := u.planBoth(ctx, job)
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
		if _, err := u.run(ctx, replay); err != nil {
			return "", err
		}
		u.Reporter.Note(report.Noticef("took the unpushed %s out of %s and its files", shortIDs(job.unpushed), phrase.Quote(job.head.Branch)))
	}
	if len(job.pushed) == 0 {
		return "", nil
	}
	turn, err := u.run(ctx, revert)
	if turn != "" {
		u.Reporter.Note(report.Noticef("%s is pushed, so a new commit reverts it", shortIDs(job.pushed)))
	}
	return turn, err
}

func (u *Undoer) planBoth(ctx context.Context, job *undoing) (replay, revert *ledger.UndoIntent, obstacle string, err error) {
	rebuilt, obstacle, err := u.planReplay(ctx, job)
	if err != nil || obstacle != "" {
		return nil, nil, obstacle, err
	}
	replay = u.intent(job.head, job.unpushed)
	replay.To, replay.Dropped, replay.Commits, replay.Hard = rebuilt.To, rebuilt.Replaced, rebuilt.Commits, true
	revert = u.intent(git.Head{Branch: job.head.Branch, Commit: rebuilt.To}, job.pushed)
	revert.To = rebuilt.To
	if len(job.pushed) > 0 {
		revert.Message = revertMessage(job.pushed)
		revert.To, obstacle, err = u.planRevert(ctx, rebuilt.To, job.pushed)
		if err != nil || obstacle != "" {
			return nil, nil, obstacle, err
		}
	}
	restored, inTheWay, err := u.uncommitted(ctx, job.head.Commit, rebuilt.To, revert.To)
	if len(inTheWay) > 0 {
		obstacle = "would overwrite the uncommitted " + phrase.List(inTheWay)
	}
	replay.Restored, revert.Restored = restored, restored
	return replay, revert, obstacle, err
}

// planReplay copies the commits above the unpushed ones onto what lies below. With none to take back, the move goes nowhere.
func (u *Undoer) planReplay(ctx context.Context, job *undoing) (replay *ledger.MoveIntent, obstacle string, err error) {
	replay = &ledger.MoveIntent{Branch: job.head.Branch, From: job.head.Commit, To: job.head.Commit}
	if len(job.unpushed) == 0 {
		return replay, "", nil
	}
	replay.To = job.unpushed[len(job.unpushed)-1].Parent()
	if replay.To == "" {
		return nil, "would rewrite the first commit", nil
	}
	above, err := u.Tree.Repo.Log(ctx, git.Range{From: []git.ID{replay.From}, Not: []git.ID{replay.To}})
	if err != nil {
		return nil, "", err
	}
	replay.Replaced = git.IDs(above)
	above = slices.DeleteFunc(above, func(commit git.Commit) bool { return slices.Contains(git.IDs(job.unpushed), commit.ID) })
	task, _, err := u.Tree.Tasks.Get(replay.Branch)
	if err != nil {
		return nil, "", err
	}
	for _, commit := range above {
		cannotMove := len(commit.Parents) != 1 || commit.ID == task.Merging
		if record := job.ledger.Commit(commit.ID, replay.Branch); record == nil || record.Blocked == claims.NotATurnsWork || record.Pushed || cannotMove {
			return nil, "would rewrite " + commit.ID.Short() + ", which is a merge or not a turn's", nil
		}
	}
	_, conflicts, err := u.Mover.Rebuild(ctx, above, job.ledger, replay)
	if errors.Is(err, git.ErrConflict) {
		return nil, "clashes with later commits in " + phrase.List(conflicts), nil
	}
	return replay, "", err
}

// planRevert returns the tree that a commit would have without the changes of others.
func (u *Undoer) planRevert(ctx context.Context, onto git.ID, commits []git.Commit) (tree git.ID, obstacle string, err error) {
	tree = onto
	for _, commit := range commits {
		merged, err := u.Tree.Repo.MergeTrees(ctx, commit.ID, tree, commit.Parent())
		if err != nil || len(merged.Conflicts) > 0 {
			return "", "clashes with later commits in " + phrase.List(merged.Conflicts), err
		}
		tree = merged.Tree
	}
	changes, err := u.Tree.Between(ctx, onto, tree)
	if err != nil || len(changes) == 0 {
		return "", "would change no file", err
	}
	if stuck := slices.DeleteFunc(changes.Paths(), func(path string) bool { return u.canFollow(ctx, path, changes[path], commits) }); len(stuck) > 0 {
		return "", "would add, remove or switch the submodule " + phrase.List(stuck), nil
	}
	return tree, "", nil
}

// canFollow reports whether a revert commit, which is made from the worktree, can have a change.
// A submodule must be where the revert wants it, or have had the turn's work undone inside.
func (u *Undoer) canFollow(ctx context.Context, path string, change git.Change, commits []git.Commit) bool {
	if change.Old.Mode != git.Gitlink && change.New.Mode != git.Gitlink {
		return true
	}
	now, _ := u.Tree.ReadFile(ctx, path, ledger.Image{}, 0)
	if now.Mode == change.New.Mode && now.Digest == change.New.ID {
		return true
	}
	workedInside := func(commit git.Commit) bool {
		return slices.ContainsFunc(u.Browser.WithCommit(commit.ID), func(record *timeline.Record) bool { return slices.Contains(record.Submodules, ledger.Path(path)) })
	}
	return now.Mode == git.Gitlink && change.New.Mode == git.Gitlink && now.Digest != change.Old.ID && slices.ContainsFunc(commits, workedInside)
}

// uncommitted sorts the local files that a way through some trees would overwrite. One that is as at the end, and has nothing else staged, is restored.
func (u *Undoer) uncommitted(ctx context.Context, head git.ID, way ...git.ID) (restored []ledger.Path, inTheWay []string, err error) {
	status, err := u.Mover.Status(ctx)
	if err != nil {
		return nil, nil, err
	}
	at := head
	for _, next := range way {
		incoming, err := u.Tree.Between(ctx, at, next)
		if err != nil {
			return nil, nil, err
		}
		at, inTheWay = next, append(inTheWay, u.Tree.InTheWay(incoming, status)...)
	}
	if len(inTheWay) == 0 {
		return nil, nil, nil
	}
	dirty := slices.Compact(slices.Sorted(slices.Values(inTheWay)))
	changes, diffErr := u.Tree.Between(ctx, head, at)
	staged, stagedErr := u.Mover.InIndex(ctx, dirty)
	// A private file's content stays out of git's objects.
	found, err := u.Mover.OnDisk(ctx, slices.DeleteFunc(slices.Clone(dirty), func(path string) bool { return u.Tree.Rules.ByName(path, nil) != nil }))
	inTheWay = slices.DeleteFunc(dirty, func(path string) bool {
		change, changing := changes[path]
		now, read := found[path]
		// No file of a submodule is written, and it may have been undone first.
		if change.Old.Mode == git.Gitlink && staged[path] == change.Old {
			return true
		}
		done := changing && read && now == change.New && (staged[path] == change.Old || staged[path] == change.New)
		if done {
			restored = append(restored, ledger.Path(path))
		}
		return done
	})
	return restored, inTheWay, errors.Join(diffErr, stagedErr, err)
}
