package porcelain

import (
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (w *worktree) realIndex() string    { return filepath.Join(w.repo.Dir, "index") }
func (w *worktree) privateIndex() string { return filepath.Join(w.scratch, "index") }
func (w *worktree) pinnedIndex() string  { return filepath.Join(w.scratch, "surveyed") }

// updateRealIndex leaves alone any entry that someone has staged since the plan. It returns the
// paths that a person's commit, made on top in the instant before, has reverted.
func (w *worktree) updateRealIndex(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit, replaceable *index.Index) (undone map[string]bool, err error) {
	head, err := w.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if replaceable != nil && head.Commit == commit.ID && w.promoteIndex(ctx, commit.ID, replaceable) {
		return nil, nil
	}
	if under, err := w.repo.Contains(ctx, head.Commit, commit.ID); err != nil || !under {
		return nil, err
	}
	since, err := w.between(ctx, commit.ID, head.Commit)
	if err != nil {
		return nil, err
	}
	undone = map[string]bool{}
	err = patiently(func() error {
		staged, err := w.repo.Staged(ctx, commit.ID, git.NoRenames)
		if err != nil {
			return err
		}
		entries := map[string]git.Entry{}
		differing := byPath(staged)
		for path, file := range intent.Files {
			now, differs := differing[path]
			if change, changed := since[path]; changed {
				undone[path] = change.New == file.IndexFrom
			} else if differs && now.New == file.IndexFrom && file.IndexTo != file.IndexFrom {
				entries[path] = file.IndexTo
			}
		}
		return w.repo.SetEntries(ctx, entries)
	})
	present := slices.DeleteFunc(intent.Files.Paths(), func(path string) bool { return !intent.Files[path].IndexTo.Exists() })
	if err == nil && len(present) > 0 {
		// Plumbing takes entries without stat data for edits. If the index is locked, the next git status mends that.
		_ = w.repo.RefreshEntries(ctx, present)
	}
	return undone, err
}

// pinIndex links to the real index. git replaces that file whenever it writes, so the link keeps this version.
func (w *worktree) pinIndex() bool {
	_ = os.Remove(w.pinnedIndex())
	info, err := os.Lstat(w.realIndex())
	return err == nil && info.Mode().IsRegular() && os.Link(w.realIndex(), w.pinnedIndex()) == nil
}

// plainIndex reads the pinned index. It returns nil for one with skip-worktree or assume-unchanged
// flags, which a hook or a restored entry may have dropped from the private one, and for any unusual one.
func (w *worktree) plainIndex(s *survey) *index.Index {
	if !s.pinned || s.head.Commit == "" {
		return nil
	}
	pinned, err := index.Read(w.pinnedIndex(), hex.DecodedLen(len(s.head.Commit)))
	if err != nil || pinned.Overlooks() {
		return nil
	}
	return pinned
}

// replaceable returns the real index, if that should be just like the private one after a commit.
func (s *survey) replaceable(files ledger.ByPath[ledger.PlannedFile]) *index.Index {
	if s == nil {
		return nil
	}
	for path := range s.staged {
		if _, committed := files[path]; !committed {
			return nil
		}
	}
	for _, file := range files {
		if file.IndexTo != file.New {
			return nil
		}
	}
	return s.plain
}

// promoteIndex makes the private index the real one, as `git commit -a` does, unless someone has
// written the real one since the survey. That saves three processes, and writing the index twice.
func (w *worktree) promoteIndex(ctx context.Context, commit git.ID, surveyed *index.Index) bool {
	if config, err := w.gitConfig(ctx); err != nil {
		return false
	} else if w.repo.MayRunHooks(config) {
		// A hook may have staged more after the commit.
		if staged, err := w.repo.UsingIndex(w.privateIndex()).Staged(ctx, commit, git.NoRenames); err != nil || len(staged) > 0 {
			return false
		}
	}
	// A link fails if its name is taken, so it takes git's lock as git would.
	if os.Link(w.privateIndex(), w.realIndex()+".lock") != nil {
		return false
	}
	defer w.unlockIndex()
	return sameFile(w.pinnedIndex(), w.realIndex()) && surveyed.Current() && os.Rename(w.realIndex()+".lock", w.realIndex()) == nil
}

// unlockIndex removes index.lock if promoteIndex has made it, in this run or in one that was killed.
func (w *worktree) unlockIndex() {
	if lock := w.realIndex() + ".lock"; sameFile(lock, w.privateIndex()) {
		_ = os.Remove(lock)
	}
}

func sameFile(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
