package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Obstacle says what stops any commit now, if anything does. It gives a lock time to go away.
func (w *Worktree) Obstacle(ctx context.Context, head git.Head) (*hold.Hold, error) {
	operation, err := w.Repo.Operation(ctx)
	switch {
	case err != nil || operation != "":
		return hold.New(hold.Busy, "a "+operation+" is in progress"), err
	case head.Branch == "":
		return hold.New(hold.Detached, "HEAD is on no branch"), nil
	}
	for deadline := time.Now().Add(git.LockPatience); ; time.Sleep(20 * time.Millisecond) {
		locks := w.Repo.Locks(head.Branch)
		if len(locks) == 0 {
			return nil, nil
		}
		if time.Now().After(deadline) {
			return hold.New(hold.Busy, phrase.Quote(filepath.Base(locks[0]))+" exists, so another git is running or has crashed"), nil
		}
	}
}

// WorkBranch is the branch that an edit is meant for, even while a rebase has detached HEAD.
func (w *Worktree) WorkBranch(head git.Head) string {
	if head.Branch == "" {
		return w.Repo.ReturnsTo()
	}
	return head.Branch
}

// Rewritten reports whether an agent has taken a commit off a branch, whose tip is ours, that the remote's tip still has.
func (w *Worktree) Rewritten(ctx context.Context, branch string, ours, theirs git.ID) (bool, error) {
	l, err := w.Store.Read(ctx)
	if err != nil || l.Rewritten[branch] == "" {
		return false, err
	}
	dropped := l.Rewritten[branch]
	onlyTheirs, err := w.Repo.Log(ctx, git.Range{From: []git.ID{theirs}, Not: []git.ID{ours}})
	if err != nil || slices.Contains(git.IDs(onlyTheirs), dropped) {
		return err == nil, err
	}
	return false, w.Update(ctx, func(l *ledger.Ledger) { delete(l.Rewritten, branch) })
}
