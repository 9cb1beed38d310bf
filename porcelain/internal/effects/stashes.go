package effects

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// MostStashes is how many of the latest stashes a snapshot lists.
const MostStashes = 50

// findTrail notes the stashes that the command made, and what it may have taken content from.
func (x *examiner) findTrail(ctx context.Context) (err error) {
	x.trail.ByGit = x.RanGit
	if !x.RanGit && x.Call.Reach.Class != ledger.Anything {
		return nil
	}
	for _, ref := range x.Before.Refs.Paths() {
		if _, still := x.After.Refs[ref]; !still && ref != git.StashRef {
			x.trail.Fleeting, x.removedRef = append(x.trail.Fleeting, x.Before.Refs[ref]), true
		}
	}
	now := x.Before.Stashes
	switch newest := x.After.Refs[git.StashRef]; {
	case newest == "":
		now = nil
	case newest != x.Before.Refs[git.StashRef] || x.RanGit:
		if now, err = x.tree.Repo.Stashes(ctx, MostStashes); err != nil {
			return err
		}
	}
	for _, stash := range x.Before.Stashes {
		// A stash that is only applied now can be dropped later, by anyone.
		if removed := !slices.Contains(now, stash); removed || x.RanGit {
			x.trail.Fleeting, x.removedRef = append(x.trail.Fleeting, stash.ID), x.removedRef || removed
		}
	}
	// New stashes lie on top. Older ones that come into view below are not new.
	for _, stash := range now {
		if slices.Contains(x.Before.Stashes, stash) || x.Blind || x.Call.Reach.Class != ledger.Anything {
			break
		}
		x.trail.Stashed = append(x.trail.Stashed, stash.ID)
	}
	return nil
}

// findOwnStashes recognises new stashes that hold only the session's work, which a later turn may thus pop.
func (x *examiner) findOwnStashes(ctx context.Context) error {
	if len(x.trail.Stashed) == 0 || x.removedRef {
		return nil
	}
	for path, file := range x.Before.Dirty {
		if now, dirty := x.After.Dirty[path]; dirty && now.Image.Same(file.Image) && file.Index == file.Head {
			continue
		}
		authors, err := x.authorsOf(ctx, path)
		if err != nil || len(authors) == 0 {
			return err
		}
		claim := x.Ledger.Claims[path]
		mayBeImported := claim.Trail != nil && claim.Trail.ByGit
		byOthers := slices.ContainsFunc(authors, func(id ledger.TurnID) bool { return x.Ledger.Turns[id].Session != x.Turn.Session })
		if mayBeImported || byOthers || stagedByPerson(file, claim) {
			return nil
		}
	}
	x.Retired = append(x.Retired, x.trail.Stashed...)
	return nil
}
