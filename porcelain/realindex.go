package porcelain

import (
	"context"
	"encoding/hex"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// updateRealIndex leaves alone any entry that someone has staged since the plan. It returns the
// paths that a person's commit, made on top in the instant before, has reverted.
func (w *site) updateRealIndex(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit, replaceable *index.Index) (undone map[string]bool, err error) {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if replaceable != nil && head.Commit == commit.ID && w.promoteIndex(ctx, commit.ID, replaceable) {
		return nil, nil
	}
	if ancestorsOf, err := w.tree.Repo.Contains(ctx, head.Commit, commit.ID); err != nil || !ancestorsOf {
		return nil, err
	}
	since, err := w.tree.Between(ctx, commit.ID, head.Commit)
	if err != nil {
		return nil, err
	}
	undone = map[string]bool{}
	err = worktree.RetryOnLock(func() error {
		staged, err := w.tree.Repo.Staged(ctx, commit.ID, git.NoRenames)
		if err != nil {
			return err
		}
		entries := map[string]git.Entry{}
		differing := worktree.ByPath(staged)
		for path, file := range intent.Files {
			now, differs := differing[path]
			if change, changed := since[path]; changed {
				undone[path] = change.New == file.IndexFrom
			} else if differs && now.New == file.IndexFrom && file.IndexTo != file.IndexFrom {
				entries[path] = file.IndexTo
			}
		}
		return w.tree.Repo.SetEntries(ctx, entries)
	})
	present := slices.DeleteFunc(intent.Files.Paths(), func(path string) bool { return !intent.Files[path].IndexTo.Exists() })
	if err == nil && len(present) > 0 {
		// Plumbing takes entries without stat data for edits. If the index is locked, the next git status mends that.
		_ = w.tree.Repo.RefreshEntries(ctx, present)
	}
	return undone, err
}

const pinnedIndex = "pinned"

// pinIndex links to the real index. git replaces that file whenever it writes, so the link keeps this version.
func (w *site) pinIndex() bool {
	_ = os.Remove(w.locked.Scratch(pinnedIndex))
	info, err := os.Lstat(w.locked.RealIndex())
	return err == nil && info.Mode().IsRegular() && os.Link(w.locked.RealIndex(), w.locked.Scratch(pinnedIndex)) == nil
}

// plainIndex reads the pinned index. It returns nil for one with skip-worktree or assume-unchanged
// flags, which a hook or a restored entry may have dropped from the private one, and for any unusual one.
func (w *site) plainIndex(s *survey) *index.Index {
	if !s.pinned || s.head.Commit == "" {
		return nil
	}
	pinned, err := index.Read(w.locked.Scratch(pinnedIndex), hex.DecodedLen(len(s.head.Commit)))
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
func (w *site) promoteIndex(ctx context.Context, commit git.ID, surveyed *index.Index) bool {
	if config, err := w.tree.Config(ctx); err != nil {
		return false
	} else if w.tree.Repo.MayRunHooks(config) {
		// A hook may have staged more after the commit.
		if staged, err := w.tree.Repo.UsingIndex(w.locked.PrivateIndex()).Staged(ctx, commit, git.NoRenames); err != nil || len(staged) > 0 {
			return false
		}
	}
	// A link fails if its name is taken, so it takes git's lock as git would.
	if os.Link(w.locked.PrivateIndex(), w.locked.RealIndex()+".lock") != nil {
		return false
	}
	defer w.locked.UnlockIndex()
	return worktree.SameFile(w.locked.Scratch(pinnedIndex), w.locked.RealIndex()) && surveyed.Current() && os.Rename(w.locked.RealIndex()+".lock", w.locked.RealIndex()) == nil
}
