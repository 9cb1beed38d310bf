package commit

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
)

// separateAll reduces each pending file to the turn's own lines.
func (c *Committer) separateAll(ctx context.Context, b *batch) error {
	for _, it := range b.pending() {
		whole := it.entry
		it.whole = whole
		mixed, err := c.separate(ctx, b.head.Commit, it)
		if err == nil && mixed == "" && !it.skipped {
			mixed, err = c.carryStaged(ctx, it, whole)
		}
		switch {
		case err != nil:
			return err
		case mixed != "" && c.MixedWhole:
			it.entry, it.indexTo, it.separated = whole, whole, false
		case mixed != "":
			it.hold = hold.New(hold.Mixed, mixed)
		}
	}
	return nil
}

// separate applies to HEAD's copy only the difference between the before-image
// and the finished file. It says why that cannot be done, if it cannot.
func (c *Committer) separate(ctx context.Context, head git.ID, it *item) (mixed string, err error) {
	claim, after := it.claim, it.entry
	if it.addsAllowed() {
		it.entry, err = c.allowlistWith(ctx, it.head, claim.Allows)
		it.separated, it.skipped = it.entry != after, it.entry == it.head
		return "", err
	}
	if claim.Whole || it.untracked {
		return "", nil
	}
	if claim.Mixed != "" {
		return claim.Mixed, nil
	}
	before, clean, err := c.Tree.BeforeImage(ctx, it.path, claim, head, it.head)
	if err != nil {
		return "", err
	}
	keptMode := claim.Before != nil && claim.Before.Mode == claim.After.Mode || claim.Before == nil && !clean && before.Mode == after.Mode
	if keptMode && it.head.Mode.IsFile() && after.Mode.IsFile() {
		it.entry.Mode = it.head.Mode
	}
	switch {
	case clean:
	case before.ID == after.ID && before.Exists() == after.Exists() && (keptMode || !it.head.Exists() || !after.Exists()):
		it.entry = it.head
	case !it.head.Exists():
		return hold.WasUntracked, nil
	case !before.Exists():
		return hold.WasDeleted, nil
	case !after.Exists():
		return hold.DeletedWhileDirty, nil
	case before.ID == "" || !before.Mode.IsFile() || !after.Mode.IsFile() || !it.head.Mode.IsFile():
		return hold.WasDirty, nil
	default:
		if driver, err := c.Tree.Repo.Attribute(ctx, it.path, "merge"); err != nil || driver == "unset" || driver == "binary" {
			return hold.DirtyBinary, err
		}
		it.entry.ID, err = c.Tree.Repo.MergeBlobs(ctx, it.head.ID, before.ID, after.ID)
		if errors.Is(err, git.ErrConflict) {
			return hold.Overlapping, nil
		}
	}
	it.separated, it.skipped = it.entry != after, it.entry == it.head
	return "", err
}

// carryStaged works out the real index's entry after the commit, so that what a
// person had staged stays staged. whole is the file as it is in the worktree.
func (c *Committer) carryStaged(ctx context.Context, it *item, whole git.Entry) (mixed string, err error) {
	it.indexTo = it.entry
	turnsOwn := it.claim.Staged != nil && *it.claim.Staged == it.index
	announced := it.index.Empty() && !it.head.Exists()
	switch {
	case it.index == it.head, it.index == it.entry, it.claim.Whole, announced, turnsOwn && !it.separated:
		return "", nil
	case it.index == whole:
		it.indexTo = whole
		return "", nil
	case it.addsAllowed():
		it.indexTo, err = c.allowlistWith(ctx, it.index, it.claim.Allows)
		return "", err
	}
	if merged, err := c.Tree.Repo.MergeEntries(ctx, it.index, it.head, it.entry); !errors.Is(err, git.ErrConflict) {
		it.indexTo = merged
		return "", err
	}
	if turnsOwn {
		return "", nil
	}
	return hold.StagedCopyClashes, nil
}
