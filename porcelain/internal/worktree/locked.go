package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Locked is a worktree whose commits, branches and index its holder may change. Only
// Lock and Quarantine make one, so a function that takes it cannot run without the lock.
type Locked struct {
	*Worktree
	scratch string
	release func()
}

// A caller that may not wait still gives an orphaned git this long to end.
const orphanGrace = 50 * time.Millisecond

// Lock takes the repository's lock. If a crash has left a git process running, it waits
// for that as long as patience allows. With no patience it fails with ledger.ErrLocked at once.
func (w *Worktree) Lock(ctx context.Context, patience time.Duration) (locked *Locked, unlock func(), err error) {
	locked = w.using(w.Repo.WithRunLock(w.Store.RunLock()), w.Store.Scratch())
	if err := locked.Retake(ctx, patience); err != nil {
		return nil, nil, err
	}
	return locked, locked.Release, nil
}

// Retake takes the lock again after Release. Others may have changed anything meanwhile.
func (l *Locked) Retake(ctx context.Context, patience time.Duration) error {
	release, err := l.Store.LockRepository(ctx, patience > 0)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, max(patience, orphanGrace))
	defer cancel()
	if l.Repo.WaitForRunningGit(limited) != nil {
		release()
		return fmt.Errorf("%w: a git process of an interrupted run has not ended yet", ledger.ErrLocked)
	}
	l.UnlockIndex()
	if err := errors.Join(os.RemoveAll(l.scratch), os.Mkdir(l.scratch, 0o700)); err != nil {
		release()
		return err
	}
	l.release = release
	return nil
}

// Release gives the lock up, if it is held.
func (l *Locked) Release() {
	if l.release != nil {
		_ = os.RemoveAll(l.scratch)
		l.release()
		l.release = nil
	}
}

// Quarantine stands in for the lock where nothing is to last: new objects go to a directory that discard deletes.
func (w *Worktree) Quarantine() (locked *Locked, discard func(), err error) {
	dir, err := os.MkdirTemp("", "hermes-git-")
	if err != nil {
		return nil, nil, err
	}
	return w.using(w.Repo.Quarantined(dir), dir), func() { _ = os.RemoveAll(dir) }, nil
}

func (w *Worktree) using(repo *git.Repo, scratch string) *Locked {
	inside := *w
	inside.Repo = repo
	return &Locked{&inside, scratch, nil}
}

// Intend records a step before it is taken, so that the lock's next holder can finish it after a crash.
func (l *Locked) Intend(ctx context.Context, intent ledger.Intent) error {
	return l.Update(ctx, func(stored *ledger.Ledger) { stored.Intent = &intent })
}

// ClearIntent undoes Intend.
func (l *Locked) ClearIntent(ctx context.Context) error {
	return l.Update(ctx, func(stored *ledger.Ledger) { stored.Intent = nil })
}

// Scratch names a file that is deleted when the lock is released.
func (l *Locked) Scratch(name string) string { return filepath.Join(l.scratch, name) }

// RealIndex is the index that people see.
func (l *Locked) RealIndex() string { return filepath.Join(l.Repo.Dir, "index") }

// PrivateIndex is the one that commits are made from.
func (l *Locked) PrivateIndex() string { return l.Scratch("index") }

// PinnedIndex is where a link keeps the version of the real index that a commit was planned on.
func (l *Locked) PinnedIndex() string { return l.Scratch("pinned") }

// UnlockIndex removes index.lock if it is a link to the private index, made in this run or in one that was killed.
func (l *Locked) UnlockIndex() {
	if lock := l.RealIndex() + ".lock"; filters.SameFile(lock, l.PrivateIndex()) {
		_ = os.Remove(lock)
	}
}
