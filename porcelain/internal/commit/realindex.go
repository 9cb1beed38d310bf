package commit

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
func (c *Committer) updateRealIndex(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit, replaceable *index.Index) (undone map[string]bool, err error) {
	head, err := c.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if replaceable != nil && head.Commit == commit.ID && c.promoteIndex(ctx, commit.ID, replaceable) {
		return nil, nil
	}
	if ancestorsOf, err := c.Tree.Repo.Contains(ctx, head.Commit, commit.ID); err != nil || !ancestorsOf {
		return nil, err
	}
	since, err := c.Tree.Between(ctx, commit.ID, head.Commit)
	if err != nil {
		return nil, err
	}
	undone = map[string]bool{}
	err = worktree.RetryOnLock(func() error {
		staged, err := c.Tree.Repo.Staged(ctx, commit.ID, git.NoRenames)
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
		return c.Tree.Repo.SetEntries(ctx, entries)
	})
	present := slices.DeleteFunc(intent.Files.Paths(), func(path string) bool { return !intent.Files[path].IndexTo.Exists() })
	if err == nil && len(present) > 0 {
		// Plumbing takes entries without stat data for edits. If the index is locked, the next git status mends that.
		_ = c.Tree.Repo.RefreshEntries(ctx, present)
	}
	return undone, err
}

const pinnedIndex = "pinned"

// pinIndex links to the real index. git replaces that file whenever it writes, so the link keeps this version.
func (c *Committer) pinIndex() bool {
	_ = os.Remove(c.Tree.Scratch(pinnedIndex))
	info, err := os.Lstat(c.Tree.RealIndex())
	return err == nil && info.Mode().IsRegular() && os.Link(c.Tree.RealIndex(), c.Tree.Scratch(pinnedIndex)) == nil
}

// plainIndex reads the pinned index. It returns nil for one with skip-worktree or assume-unchanged
// flags, which a hook or a restored entry may have dropped from the private one, and for any unusual one.
func (c *Committer) plainIndex(s *indexState) *index.Index {
	if !s.pinned || s.head.Commit == "" {
		return nil
	}
	pinned, err := index.Read(c.Tree.Scratch(pinnedIndex), hex.DecodedLen(len(s.head.Commit)))
	if err != nil || pinned.Overlooks() {
		return nil
	}
	return pinned
}

// replaceable returns the real index, if that should be just like the private one after a commit.
func (s *indexState) replaceable(files ledger.ByPath[ledger.PlannedFile]) *index.Index {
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
// written the real one since it was read. That saves three processes, and writing the index twice.
func (c *Committer) promoteIndex(ctx context.Context, commit git.ID, surveyed *index.Index) bool {
	if config, err := c.Tree.Config(ctx); err != nil {
		return false
	} else if c.Tree.Repo.MayRunHooks(config) {
		// A hook may have staged more after the commit.
		if staged, err := c.Tree.Repo.UsingIndex(c.Tree.PrivateIndex()).Staged(ctx, commit, git.NoRenames); err != nil || len(staged) > 0 {
			return false
		}
	}
	// A link fails if its name is taken, so it takes git's lock as git would.
	if os.Link(c.Tree.PrivateIndex(), c.Tree.RealIndex()+".lock") != nil {
		return false
	}
	defer c.Tree.UnlockIndex()
	return worktree.SameFile(c.Tree.Scratch(pinnedIndex), c.Tree.RealIndex()) && surveyed.Current() && os.Rename(c.Tree.RealIndex()+".lock", c.Tree.RealIndex()) == nil
}
