package commit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// holdConflict holds all the work that resolve has left with markers, until all of it can land.
func (b *batch) holdConflict(ctx context.Context, tree *worktree.Locked) error {
	discarded, lost, err := b.discardedClashes(ctx, tree)
	if err != nil {
		return err
	}
	var parts []*item
	var files []hold.ConflictFile
	for _, it := range b.items {
		if it.claim.Conflict == "" || it.hold != nil {
			continue
		}
		file := hold.ConflictFile{
			Path: it.path, Part: it.claim.Conflict, Changed: it.claim.After.Stamp.Changed, AsInHead: it.skipped,
			InUse: b.beingWritten[it.path] || len(b.ledger.OwnersIn(it.claim, ledger.Open, ledger.Unfinished)) > 0,
		}
		if slices.Contains(discarded, it) {
			file.Lost = lost
		}
		if it.claim.Conflict != ledger.BesideConflict && it.claim.After.Mode.IsFile() {
			content, err := worktree.ReadIfExists(tree.File(it.path))
			if err != nil {
				return err
			}
			file.Marked = hold.HasResolveMarker(content)
		}
		// A file whose markers someone has committed or thrown away is as in HEAD, and yet not settled.
		if !it.skipped || file.Marked || file.Lost != "" {
			it.skipped = false
			parts, files = append(parts, it), append(files, file)
		}
	}
	for i, h := range hold.ByConflict(files) {
		parts[i].hold = h
	}
	return nil
}

// discardedClashes finds the files of an unsettled merge that were put back as they are in HEAD, by a person or by a command
// such as `git reset --hard`. They look like no change, but HEAD has only our side of their clashes. lost names the other.
func (b *batch) discardedClashes(ctx context.Context, tree *worktree.Locked) (discarded []*item, lost string, err error) {
	discarded = slices.DeleteFunc(slices.Clone(b.items), func(it *item) bool {
		byCommand := it.claim.Conflict == ledger.InConflict && it.claim.ByCommand && !it.claim.Named
		return !byCommand && it.claim.Conflict != ledger.MendedByPerson || !tree.IsEntry(it.path, it.claim.After, it.head)
	})
	if len(discarded) == 0 {
		return nil, "", nil
	}
	task, _, err := tree.Tasks.Get(b.head.Branch)
	if err != nil {
		return nil, "", err
	}
	committed, stands, err := tree.SinceMergeBegan(ctx, task.OpenMerge, b.head.Commit)
	if err != nil || !stands {
		return nil, "", err
	}
	discarded = slices.DeleteFunc(discarded, func(it *item) bool { _, byHand := committed[it.path]; return byHand })
	return discarded, cmp.Or(task.MergingFrom.Commit, task.Merging).Short(), nil
}

// recordKeptSides tells the task of the clashes that were settled by keeping our side, which no commit will show.
func (c *Committer) recordKeptSides(ctx context.Context, b *batch) error {
	kept := map[ledger.Path]bool{}
	for _, it := range b.items {
		if it.skipped && it.claim.Conflict == ledger.InConflict {
			kept[ledger.Path(it.path)] = true
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return c.Tree.Tasks.Change(ctx, b.head.Branch, func(task *ledger.Task) {
		task.Clashes = slices.DeleteFunc(task.Clashes, func(path ledger.Path) bool { return kept[path] })
	})
}
