package commit

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// holdConflict holds all the work that resolve has left with markers, until all of it can land.
func (b *batch) holdConflict(ctx context.Context, tree *worktree.Locked) error {
	discarded, merge, err := b.discardedClashes(ctx, tree)
	if err != nil {
		return err
	}
	for _, it := range discarded {
		it.skipped = false
	}
	parts := slices.DeleteFunc(b.pending(), func(it *item) bool { return it.claim.Conflict == "" })
	files := make([]hold.ConflictFile, len(parts))
	for i, it := range parts {
		files[i] = hold.ConflictFile{
			Path: it.path, Part: it.claim.Conflict, Changed: it.claim.After.Stamp.Changed,
			InUse: b.beingWritten[it.path] || len(b.ledger.OwnersIn(it.claim, ledger.Open, ledger.Unfinished)) > 0,
		}
		if slices.Contains(discarded, it) {
			files[i].DiscardedFrom = merge.Short()
		}
		if it.claim.Conflict != ledger.BesideConflict && it.claim.After.Mode.IsFile() {
			content, err := worktree.ReadIfExists(tree.File(it.path))
			if err != nil {
				return err
			}
			files[i].Marked = hold.HasResolveMarker(content)
		}
	}
	for i, h := range hold.ByConflict(files) {
		parts[i].hold = h
	}
	return nil
}

// discardedClashes finds the files of an unsettled merge that were put back as they are in HEAD, by a person or by a command
// such as `git reset --hard`. They look like no change, but HEAD has only our side of their clashes.
func (b *batch) discardedClashes(ctx context.Context, tree *worktree.Locked) (discarded []*item, merge git.ID, err error) {
	discarded = slices.DeleteFunc(slices.Clone(b.items), func(it *item) bool {
		byCommand := it.claim.Conflict == ledger.InConflict && it.claim.ByCommand && !it.claim.Named
		return !byCommand && it.claim.Conflict != ledger.MendedByPerson || !tree.IsEntry(it.path, it.claim.After, it.head)
	})
	if len(discarded) == 0 {
		return nil, "", nil
	}
	task, _, err := tree.Tasks.Get(b.head.Branch)
	if err != nil || task.Merging == "" {
		return nil, "", err
	}
	// The reset may have taken the merge back too.
	if stands, _ := tree.Repo.Contains(ctx, b.head.Commit, task.Merging); !stands {
		return nil, "", nil
	}
	return discarded, task.Merging, nil
}
