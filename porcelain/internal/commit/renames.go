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
			from.hold = hold.New(to.hold.Reason, "it was renamed to "+phrase.Quote(to.path)+", which is held")
		} else if to.hold == nil || from.hold.Reason.ForName() && !to.hold.Reason.ForName() {
			to.hold = hold.New(from.hold.Reason, "it was renamed from "+phrase.Quote(from.path)+", which is held")
		}
	}
	return nil
}

func (it *item) comesOrGoes() bool { return !it.skipped && it.head.Exists() != it.claim.After.Exists() }

// renamesIn maps the new name of each rename in a batch to its old one.
func (c *Committer) renamesIn(ctx context.Context, b *batch) (map[*item]*item, error) {
	deleted, added := map[string]*item{}, map[string]*item{}
	for _, it := range b.items {
		switch {
		case !it.comesOrGoes():
		case it.head.Exists():
			deleted[it.path] = it
		default:
			added[it.path] = it
		}
	}
	if len(deleted) == 0 || len(added) == 0 || len(b.items) > hold.MaxFilesOfTurn {
		return nil, nil
	}
	changes, err := c.renamesOnDisk(ctx, b.head.Commit, added)
	renames := map[*item]*item{}
	for _, change := range changes {
		if from, to := deleted[change.RenamedFrom], added[change.Path]; from != nil && to != nil {
			renames[to] = from
		}
	}
	return renames, err
}

// renamesOnDisk lets git compare new files where they lie, since a file held
// for its name must not be copied into the repository. Index entries without
// stat data make it read the worktree.
func (c *Committer) renamesOnDisk(ctx context.Context, head git.ID, added map[string]*item) ([]git.Change, error) {
	probe, err := c.Tree.Repo.CopyIndex(c.Tree.Scratch("renames"))
	if err != nil {
		return nil, err
	}
	placeholders := map[string]git.Entry{}
	for path, it := range added {
		if mode := it.claim.After.Mode; mode != git.Gitlink {
			placeholders[path] = git.Entry{Mode: mode, ID: head}
		}
	}
	if err := probe.SetEntries(ctx, placeholders); err != nil {
		return nil, err
	}
	return probe.WorktreeRenames(ctx, head)
}
