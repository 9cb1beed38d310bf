package commit

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// importSources lists what the batch's commands may have taken from git. It starts no git if only file tools were at work.
func (c *Committer) importSources(ctx context.Context, b *batch) (origin.Sources, error) {
	var all *ledger.Trail
	for _, it := range b.items {
		if !it.claim.Whole {
			all = claims.JoinTrails(all, it.claim.Trail)
		}
	}
	if all == nil || c.MixedWhole {
		return origin.Sources{}, nil
	}
	sources, err := c.finder(b).InHistory(ctx, b.head.Commit, *all)
	// A file's own staged copy is dealt with when its command returns: by now, a person may have staged the turn's work.
	for path, change := range b.staged {
		claim := b.ledger.Claims[path]
		if stagedByTurn := claim != nil && claim.Staged != nil && *claim.Staged == change.New; !stagedByTurn {
			sources.List = append(sources.List, origin.Source{Change: change, Cause: hold.FromStagedCopy, ForOtherPaths: true})
		}
	}
	return sources, err
}

func (c *Committer) finder(b *batch) *origin.Finder {
	return &origin.Finder{Tree: c.Tree.Worktree, Ledger: b.ledger}
}

// holdImports holds the files whose content a turn has taken from a person.
func (c *Committer) holdImports(ctx context.Context, b *batch) error {
	if c.MixedWhole {
		return nil
	}
	var candidates []origin.Candidate
	var copies []git.ID
	for _, it := range b.pending() {
		switch claim := it.claim; {
		case claim.Whole:
		case claim.CopyOf != "":
			copies = append(copies, it.entry.ID)
		case claim.Trail != nil:
			candidates = append(candidates, origin.Candidate{
				Change: git.Change{Path: it.path, Old: it.head, New: it.entry}, Whole: it.whole.ID, Before: claim.Before, Trail: *claim.Trail,
			})
		}
	}
	published := c.finder(b).Published(ctx, copies)
	causes, err := c.finder(b).Trace(ctx, candidates, b.sources)
	if err != nil {
		return err
	}
	for _, it := range b.pending() {
		if it.claim.CopyOf != "" && !it.claim.Whole && !published[it.entry.ID] {
			it.hold = hold.New(hold.Mixed, hold.CopyOf(string(it.claim.CopyOf)))
		} else if cause := causes[it.path]; cause != "" {
			// The stash or commit may be gone by the next try.
			it.claim.Mixed, it.hold = cause, hold.New(hold.Mixed, cause)
		}
	}
	return nil
}
