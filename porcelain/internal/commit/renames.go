package commit

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// pairRenames holds both names of a rename if either is held: half of one would
// delete a file, or publish a held one under another name.
func (c *Committer) pairRenames(ctx context.Context, b *batch) error {
	if !slices.ContainsFunc(b.items, func(it *item) bool { return it.hold != nil && it.comesOrGoes() }) {
		return nil
	}
	renames, err := c.renamesIn(ctx, b)
	if err != nil {
		return err
	}
	for to, from := range renames {
		if from.hold == nil && to.hold == nil {
			continue
		}
		from.claim.Partner, to.claim.Partner = ledger.Path(to.path), ledger.Path(from.path)
		if from.hold == nil || to.hold != nil && to.hold.Reason.ForName() && !from.hold.Reason.ForName() {
			from.hold = to.hold.ForOtherName("it was renamed to " + phrase.Quote(to.path) + ", which is held")
		} else if to.hold == nil || from.hold.Reason.ForName() && !to.hold.Reason.ForName() {
			to.hold = from.hold.ForOtherName("it was renamed from " + phrase.Quote(from.path) + ", which is held")
		}
		// One hold makes one note, whose commit-turn has both names. With either alone it would do nothing.
		if from.hold.Reason == hold.Mixed && to.hold.Reason == hold.Mixed {
			from.hold = to.hold
		}
	}
	return nil
}

func (it *item) comesOrGoes() bool { return !it.skipped && it.head.Exists() != it.claim.After.Exists() }

// renamesIn maps the new name of each rename in a batch to its old one.
func (c *Committer) renamesIn(ctx context.Context, b *batch) (map[*item]*item, error) {
	deleted, added := map[string]*item{}, map[string]*item{}
	modes := map[string]git.Mode{}
	for _, it := range b.items {
		switch {
		case !it.comesOrGoes():
		case it.head.Exists():
			deleted[it.path] = it
		default:
			added[it.path], modes[it.path] = it, it.claim.After.Mode
		}
	}
	if len(deleted) == 0 || len(added) == 0 || len(b.items) > hold.MaxFilesOfTurn {
		return nil, nil
	}
	changes, err := c.Tree.RenamesOnDisk(ctx, c.Tree.Scratch("renames"), b.head.Commit, modes)
	renames := map[*item]*item{}
	for _, change := range changes {
		if from, to := deleted[change.RenamedFrom], added[change.Path]; from != nil && to != nil {
			renames[to] = from
		}
	}
	return renames, err
}
