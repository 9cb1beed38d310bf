package commit

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// holdConflict holds all the work that resolve has left with markers, until all of it can land.
func (b *batch) holdConflict(tree *worktree.Locked) error {
	parts := slices.DeleteFunc(b.pending(), func(it *item) bool { return it.claim.Conflict == "" })
	files := make([]hold.ConflictFile, len(parts))
	for i, it := range parts {
		files[i] = hold.ConflictFile{
			Path: it.path, Part: it.claim.Conflict, Changed: it.claim.After.Stamp.Changed,
			InUse: b.beingWritten[it.path] || len(b.ledger.OwnersIn(it.claim, ledger.Open, ledger.Unfinished)) > 0,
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
