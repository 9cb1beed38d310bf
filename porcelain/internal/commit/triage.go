package commit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// triage skips and holds what it can before any file is staged.
func (c *Committer) triage(ctx context.Context, b *batch) error {
	s, err := c.readIndexState(ctx, b.ledger.Claims.Paths())
	if err != nil {
		return err
	}
	b.indexState = s
	for _, it := range b.items {
		it.head, it.index = s.entries(it.path)
	}
	if err := c.skipNonWork(ctx, b); err != nil {
		return err
	}
	policy, err := c.policyOf(ctx, b)
	if err != nil {
		return err
	}
	for _, it := range b.pending() {
		if it.addsAllowed() {
			continue
		}
		it.hold, err = c.Screener.HoldForName(ctx, policy, it.path, it.head)
		if err != nil {
			return err
		}
	}
	if err := c.holdArtifacts(ctx, b); err != nil {
		return err
	}
	if err := b.holdConflict(ctx, c.Tree); err != nil {
		return err
	}
	b.destructive = c.destructiveTurns(ctx, b)
	whyClosed := c.whyClosed(b.head.Branch)
	for _, it := range b.pending() {
		if b.ledger.HasUnfinishedOwner(it.claim) {
			it.headDigests, err = c.Tree.Digests(ctx, it.path, it.head)
			if err != nil {
				return err
			}
		}
		it.hold = hold.ByCircumstance(c.ignoreDetachedHead(b.circumstances(it, whyClosed, c.Paused)))
		if it.hold != nil {
			// Staging shows which of the other files are unchanged, but a held one does not get that far.
			it.skipped = !b.unmerged && c.isAsInHead(it)
			continue
		}
		it.hold, err = c.bulkHold(ctx, it)
		if err != nil {
			return err
		}
	}
	if tooMany := hold.ByCount(len(b.pending())); tooMany != nil && !b.turn.Unlimited {
		b.holdOverLimit(tooMany)
	}
	return nil
}

// skipNonWork skips the files that are unchanged, litter or ignored.
func (c *Committer) skipNonWork(ctx context.Context, b *batch) error {
	var mayBeIgnored []string
	litter := filters.LitterIn(c.Tree.Repo.Top)
	for _, it := range b.items {
		// Staging finds the other files that only look changed, but a conflict's are judged before that.
		asInHead := it.asInHead() || it.claim.Conflict != "" && c.isAsInHead(it)
		// With unmerged paths, the index does not say what HEAD has.
		unchanged := asInHead && !b.unmerged
		it.skipped = unchanged || litter(it.path, it.head.Exists())
		if isNewFile := !it.skipped && !it.tracked(); isNewFile || it.takenOutOfIndex() {
			mayBeIgnored = append(mayBeIgnored, it.path)
		}
	}
	ignored, err := c.Tree.Repo.Ignored(ctx, mayBeIgnored)
	slices.Sort(ignored)
	for _, it := range b.items {
		if _, isIgnored := slices.BinarySearch(ignored, it.path); isIgnored {
			it.untracked = it.takenOutOfIndex()
			it.skipped = !it.untracked
		}
	}
	return err
}

func (it *item) tracked() bool { return it.head.Exists() || it.index.Exists() }

// isAsInHead may read the file, where asInHead only compares its digest.
func (c *Committer) isAsInHead(it *item) bool {
	return c.Tree.IsEntry(it.path, it.claim.After, it.head)
}

func (it *item) asInHead() bool {
	after := it.claim.After
	// A nested repository with no commit has nothing that git could record.
	emptySubmodule := after.Mode == git.Gitlink && after.Digest == "" && it.tracked()
	return it.head == worktree.EntryOf(after) || emptySubmodule
}

func (b *batch) circumstances(it *item, whyClosed string, paused bool) hold.Circumstances {
	var destructive *hold.Hold
	partlyHere := false
	for _, owner := range it.claim.Owners {
		destructive = cmp.Or(destructive, b.destructive[owner.Turn])
		if work := b.together.Queue[owner.Turn]; work != nil && slices.Contains(work.MadeOn, b.head.Branch) {
			partlyHere = true
		}
	}
	return hold.Circumstances{
		Branch: b.head.Branch, MadeOn: it.claim.Head.Branch, PartlyHere: partlyHere, Overlooked: b.listed[it.path].Overlooked, Obstacle: b.obstacle,
		WaitingFor: claims.WaitingFor(b.ledger, it.claim, it.headDigests), BeingWritten: b.beingWritten[it.path],
		Refused: it.claim.Refused, Closed: whyClosed, Paused: paused, Destructive: destructive,
	}
}

// takenOutOfIndex reports whether the turn ran `git rm --cached` on a file that is still there.
func (it *item) takenOutOfIndex() bool {
	return it.head.Exists() && !it.index.Exists() && it.claim.After.Exists() && it.claim.Staged != nil && !it.claim.Staged.Exists()
}

// bulkHold holds what should not even be staged.
func (c *Committer) bulkHold(ctx context.Context, it *item) (*hold.Hold, error) {
	after := it.claim.After
	if after.Mode == git.Gitlink {
		return c.Screener.Submodule(ctx, it.path, after.Digest)
	}
	if after.Size <= c.Tree.Rules.MaxFileBytes || it.untracked {
		return nil, nil
	}
	if filter, err := c.Tree.Repo.Attribute(ctx, it.path, "filter"); err != nil || filter == "lfs" {
		return nil, err
	}
	return c.Tree.Rules.BySize(after.Size), nil
}

func (c *Committer) screenBatch(ctx context.Context, b *batch) error {
	if !b.turn.Unlimited {
		if deletes, err := c.Screener.MassDeletion(ctx, b.head.Commit, b.changes); err != nil {
			return err
		} else if deletes != "" {
			b.holdOverLimit(hold.New(hold.TooLarge, "the turn "+deletes))
			return nil
		}
	}
	policy, err := c.policyOf(ctx, b)
	if err != nil {
		return err
	}
	s, err := c.Screener.Changes(ctx, policy, b.changes)
	if err != nil {
		return err
	}
	for _, it := range b.pending() {
		h := s.Holds[it.path]
		if vouchedFor := h != nil && (h.Reason == hold.Conflict && it.claim.Named || it.addsAllowed()); !vouchedFor {
			it.hold = h
		}
	}
	b.remarks = s.Remarks
	return nil
}
