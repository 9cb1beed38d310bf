package commit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// holdSecretCopies holds the files that have the content of one with a secret's name, however they came by it.
func (c *Committer) holdSecretCopies(ctx context.Context, b *batch) error {
	policy, err := c.policyOf(ctx, b)
	if err != nil {
		return err
	}
	for _, it := range b.pending() {
		source, earlier := string(it.claim.CopyOf), b.ledger.Withheld[it.path]
		stillTheCopy := earlier != nil && earlier.Copy != "" && (earlier.Copy == it.claim.After.Digest || !it.claim.Whole && it.claim.Before != nil)
		switch {
		case policy.AllowsName(it.path) || !it.claim.After.Exists():
		case source != "" && filters.SecretName(source) && !policy.AllowsName(source):
			it.hold, it.secretCopy = hold.SecretCopy(source), true
		case stillTheCopy:
			it.hold, it.secretCopy = new(hold.Stored(earlier)), true
		}
	}
	return nil
}

// findCopies does for the files that file tools have made, or a person has named, what is done for a
// command's when it returns. It waits for the commit because a file tool may not start git.
func (c *Committer) findCopies(ctx context.Context, b *batch) error {
	created := slices.DeleteFunc(b.pending(), func(it *item) bool {
		unchecked := it.claim.Created != "" || it.claim.Whole
		return !unchecked || !claims.IsNew(it.claim, it.head) || it.claim.After.Size < origin.ShortestCopy
	})
	if len(created) == 0 {
		return nil
	}
	snapshot, err := c.Tree.Snapshot(ctx, c.Tree.Store.LastSnapshot())
	if err != nil {
		return err
	}
	persons, err := c.personsFiles(ctx, b, snapshot, created)
	if err != nil {
		return err
	}
	secrets := origin.SecretFiles(c.Tree.Worktree, snapshot)
	for _, it := range created {
		first := it.claim.After
		first.Digest = it.claim.Created
		source := secrets.OriginalOf(it.path, it.claim.After)
		if source == "" && !it.claim.Whole {
			source = persons.Find(first)
		}
		it.claim.CopyOf = cmp.Or(ledger.Path(source), it.claim.CopyOf)
	}
	return nil
}

// personsFiles collects the uncommitted contents that are not the batch's turn's, nor another's at work.
func (c *Committer) personsFiles(ctx context.Context, b *batch, snapshot *ledger.Snapshot, created []*item) (origin.Files, error) {
	l, err := c.Tree.Store.Read(ctx)
	if err != nil {
		return origin.Files{}, err
	}
	book := c.Tree.Book(l)
	files := origin.NewFiles(c.Tree.Worktree, snapshot, func(path string) bool {
		file, dirty := snapshot.Dirty[path]
		switch claim := l.Claims[path]; {
		case claim != nil:
			return claim.OwnedBy(b.turn.ID) || claim.Hold == nil || hold.Reason(claim.Hold.Reason) != hold.Mixed
		case !dirty || l.Withheld[path] != nil:
			// An ignored or withheld file has no claim, but may be the turn's own.
			return max(file.Image.Stamp.Changed, snapshot.Ignored[path].Stamp.Changed) >= b.turn.Started.UnixNano()
		}
		return len(book.Writers(path, file.Image)) > 0
	})
	firstContents := map[git.ID]bool{}
	for _, it := range created {
		firstContents[it.claim.Created] = true
	}
	for _, it := range b.items {
		if it.claim.Before == nil || it.claim.Before.Digest == "" || !firstContents[it.claim.Before.Digest] {
			continue
		}
		if _, clean, err := c.Tree.BeforeImage(ctx, it.path, it.claim, b.head.Commit, it.head); err != nil {
			return files, err
		} else if !clean {
			files.Add(it.path, *it.claim.Before)
		}
	}
	return files, nil
}
