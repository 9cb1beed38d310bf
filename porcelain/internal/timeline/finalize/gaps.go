package finalize

import (
	"cmp"
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
)

// gap is a change that someone else made to a file in the course of a turn.
type gap struct {
	from, to timeline.Source
	// brought is true for a change that git merged in, and false for one between two of the turn's edits.
	brought bool
}

// closeGaps moves others' changes into each file's earlier version, so that they are not the turn's.
func (n *NetChanges) closeGaps(ctx context.Context) error {
	for path, edits := range n.files {
		for _, g := range edits.gaps {
			if err := n.closeGap(ctx, path, g); err != nil {
				return err
			}
		}
		if len(edits.gaps) > 0 && edits.theirs != nil {
			edits.theirs.With = edits.before.Version
		}
	}
	return nil
}

func (n *NetChanges) closeGap(ctx context.Context, path string, g *gap) (err error) {
	edits := n.files[path]
	if g.from.Same(edits.before.Version) && (g.to.Exists() || !g.brought || !edits.after.Exists()) {
		perm := cmp.Or(g.to.Perm, edits.before.Perm)
		edits.before = g.to
		if g.to.Mode == g.from.Mode {
			edits.before.Perm = perm
		}
		return nil
	}
	from, hasFrom := n.Content(path, g.from.Version)
	to, hasTo := n.Content(path, g.to.Version)
	before, hasBefore := n.Content(path, edits.before.Version)
	if !hasFrom || !hasTo || !hasBefore {
		return nil
	}
	var merged timeline.Content
	if g.brought {
		// It was the turn that settled a conflict, so there the earlier lines are what comes back.
		merged, err = timeline.MergeAround(ctx, n.tree.Repo, before, from, to)
	} else {
		// Lines that someone has changed after the turn wrote them are theirs.
		merged, err = timeline.Unpick(ctx, n.tree.Repo, to, from, before)
	}
	keptByTurn := g.brought && merged.Mode == 0 && edits.after.Exists()
	if errors.Is(err, git.ErrConflict) || keptByTurn {
		return nil
	} else if err != nil {
		return err
	}
	edits.before.Version, err = n.keep(merged)
	return err
}
