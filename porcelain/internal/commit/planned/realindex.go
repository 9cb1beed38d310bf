package planned

import (
	"context"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// updateRealIndex leaves alone any entry that someone has staged since the plan. It returns the
// paths that a person's commit, made on top in the instant before, has reverted.
func (r *Runner) updateRealIndex(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit, replaceable *index.Index) (undone map[string]bool, err error) {
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if replaceable != nil && head.Commit == commit.ID && r.promoteIndex(ctx, commit.ID, replaceable) {
		return nil, nil
	}
	if stillInHistory, err := r.Tree.Repo.Contains(ctx, head.Commit, commit.ID); err != nil || !stillInHistory {
		return nil, err
	}
	since, err := r.Tree.Between(ctx, commit.ID, head.Commit)
	if err != nil {
		return nil, err
	}
	undone = map[string]bool{}
	err = git.RetryOnLock(func() error {
		staged, err := r.Tree.Repo.Staged(ctx, commit.ID, git.NoRenames)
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
		return r.Tree.Repo.SetEntries(ctx, entries)
	})
	present := slices.DeleteFunc(intent.Files.Paths(), func(path string) bool { return !intent.Files[path].IndexTo.Exists() })
	if err == nil && len(present) > 0 {
		// Plumbing takes entries without stat data for edits. If the index is locked, the next git status mends that.
		_ = r.Tree.Repo.RefreshEntries(ctx, present)
	}
	return undone, err
}

// promoteIndex makes the private index the real one, as `git commit -a` does, unless someone has
// written the real one since it was read. That saves three processes, and writing the index twice.
func (r *Runner) promoteIndex(ctx context.Context, commit git.ID, surveyed *index.Index) bool {
	if config, err := r.Tree.Config(ctx); err != nil {
		return false
	} else if r.Tree.Repo.MayRunHooks(config) {
		// A hook may have staged more after the commit.
		if staged, err := r.Tree.Repo.UsingIndex(r.Tree.PrivateIndex()).Staged(ctx, commit, git.NoRenames); err != nil || len(staged) > 0 {
			return false
		}
	}
	// A link fails if its name is taken, so it takes git's lock as git would.
	if os.Link(r.Tree.PrivateIndex(), r.Tree.RealIndex()+".lock") != nil {
		return false
	}
	defer r.Tree.UnlockIndex()
	return filters.SameFile(r.Tree.PinnedIndex(), r.Tree.RealIndex()) && surveyed.Current() && os.Rename(r.Tree.RealIndex()+".lock", r.Tree.RealIndex()) == nil
}
