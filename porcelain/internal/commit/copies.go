package commit

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
)

// findFileToolCopies does for a batch what findCopies does for a command. It
// waits for the commit because a file tool may not start git.
func (c *Committer) findFileToolCopies(ctx context.Context, b *batch) error {
	created := slices.DeleteFunc(b.pending(), func(it *item) bool {
		return it.claim.Created == "" || it.claim.Whole || !claims.IsNew(it.claim, it.head) || it.claim.After.Size < track.ShortestCopy
	})
	if len(created) == 0 {
		return nil
	}
	snapshot, err := c.Tree.Snapshot(ctx, c.Tree.Store.LastSnapshot())
	if err != nil {
		return err
	}
	l, err := c.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	s := track.NewSources(c.Tree.Worktree, snapshot, func(path string) bool {
		file, dirty := snapshot.Dirty[path]
		switch claim := l.Claims[path]; {
		case claim != nil:
			return claim.OwnedBy(b.turn.ID) || claim.Hold == nil || hold.Reason(claim.Hold.Reason) != hold.Mixed
		case !dirty || l.Withheld[path] != nil:
			// An ignored or withheld file has no claim, but may be the turn's own.
			return max(file.Image.Stamp.Changed, snapshot.Ignored[path].Stamp.Changed) >= b.turn.Started.UnixNano()
		}
		return len(c.Tree.Book(l).Writers(path, file.Image)) > 0
	})
	for _, it := range b.items {
		if it.claim.Before == nil || !slices.ContainsFunc(created, func(other *item) bool { return other.claim.Created == it.claim.Before.Digest }) {
			continue
		}
		if _, clean, err := c.Tree.BeforeImage(ctx, it.path, it.claim, b.head.Commit, it.head); err != nil {
			return err
		} else if !clean {
			s.Add(it.path, *it.claim.Before)
		}
	}
	for _, it := range created {
		first := it.claim.After
		first.Digest = it.claim.Created
		if source := s.Find(first); source != "" {
			it.claim.Mixed = hold.CopyOf(source)
		}
	}
	return nil
}
