package track

import (
	"context"
	"maps"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (t *Tracker) findEdits(ctx context.Context, c *shellEffects) error {
	checkedOut, err := t.checkedOut(ctx, c)
	if err != nil {
		return err
	}
	paths := ledger.ByPath[ledger.DirtyFile]{}
	maps.Copy(paths, c.before.Dirty)
	maps.Copy(paths, c.after.Dirty)
	for _, path := range paths.Paths() {
		now, dirty := c.after.Dirty[path]
		if !dirty {
			if now.Image, err = t.Tree.ReadFile(ctx, path, paths[path].Image, ledger.LargestImage); err != nil {
				return err
			}
		}
		e, changed := editSince(c.before, path, now.Image)
		// A checkout moves a submodule's pointer, but not the submodule.
		if changed && e.Before == nil && (!checkedOut || now.Image.Mode == git.Gitlink) {
			moved, err := t.Tree.Between(ctx, c.before.Head.Commit, c.after.Head.Commit)
			if err != nil {
				return err
			}
			change, differs := moved[path]
			changed = !differs || change.Old != worktree.EntryOf(now.Image)
		}
		if !changed {
			continue
		}
		if e.After.Exists() && e.After.Digest == "" {
			if e.After, err = t.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage); err != nil {
				return err
			}
		}
		if e.Head.Branch = c.after.Head.Branch; e.Before == nil && checkedOut {
			e.Head = c.after.Head
		}
		e.Head.Branch = t.workBranch(e.Head)
		c.edits = append(c.edits, e)
	}
	return nil
}

// checkedOut reports whether files that were clean can be taken to have started
// from the new HEAD. After a reset they keep what the dropped commits had.
func (t *Tracker) checkedOut(ctx context.Context, c *shellEffects) (bool, error) {
	from, to := c.before.Head, c.after.Head
	if forward, err := t.Tree.Repo.Contains(ctx, to.Commit, from.Commit); err != nil || forward || from.Branch == to.Branch {
		return forward, err
	}
	// A switch may hide a reset, which matters only if it left a person's commits behind.
	left, err := t.personsCommits(ctx, c, []git.ID{from.Commit}, to.Commit)
	return len(left) == 0, err
}

// editSince compares a file that is or was dirty with a snapshot.
func editSince(snapshot *ledger.Snapshot, path string, now ledger.Image) (e claims.Edit, changed bool) {
	e = claims.Edit{Path: path, Head: snapshot.Head, After: now}
	if file, dirty := snapshot.Dirty[path]; dirty {
		e.Before = &file.Image
		return e, !file.Image.Same(now)
	}
	if !snapshot.WasIgnored(path) {
		return e, true
	}
	e.Mixed = hold.WasIgnored
	if before, listed := snapshot.Ignored[path]; listed {
		return e, !before.Same(now)
	}
	return e, now.Stamp.Changed >= snapshot.Taken.UnixNano()
}
