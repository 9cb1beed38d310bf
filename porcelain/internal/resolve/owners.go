package resolve

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// moveClaims gives each change its owner again. A claim's new before-image is the new tip with a person's lines alone.
func (p *planner) moveClaims(ctx context.Context, intent *ledger.ResolveIntent, files merged, uncommits bool) error {
	owned, persons := ledger.ByPath[*ledger.Claim]{}, maps.Clone(p.onDisk)
	for path := range p.paths {
		claim := p.ledger.Claims[path]
		if claim == nil {
			continue
		}
		before, clean, err := p.Tree.BeforeImage(ctx, path, claim, p.merger.head, p.inHead[path])
		switch {
		case err != nil:
			return err
		case clean:
			persons[path] = p.inHead[path]
		case before.Exists() && (before.ID == "" || !before.Mode.IsFile()):
			claim.Mixed = cmp.Or(claim.Mixed, hold.WasDirty)
		default:
			persons[path] = before
		}
		owned[path], intent.Released = new(*claim), append(intent.Released, ledger.Path(path))
	}
	if uncommits {
		if err := p.addAuthors(ctx, owned); err != nil {
			return err
		}
	}
	p.addClashes(owned)
	if len(owned) == 0 {
		return nil
	}
	before, err := p.carry(ctx, p.merger.head, persons)
	if err != nil {
		return err
	}
	anyMarked := slices.ContainsFunc(owned.Paths(), func(path string) bool { return slices.Contains(files.marked, p.nameAfter(path)) })
	intent.Claims = ledger.ByPath[ledger.MovedClaim]{}
	for path, claim := range owned {
		name := p.nameAfter(path)
		moved := ledger.MovedClaim{Claim: claim, After: files.version[name]}
		if before.version[name] != p.inTip[name] {
			moved.Before = new(before.version[name])
		}
		// A person's lines may have followed a turn's rename back to the old name.
		strayed := persons[path] != p.inHead[path] && persons[path].Exists() && !before.version[name].Exists()
		if before.conflicts(name) || strayed {
			claim.Mixed = cmp.Or(claim.Mixed, hold.Overlapping)
		}
		if _, wasCommitted := p.committed[path]; slices.Contains(files.marked, name) {
			claim.Conflict = ledger.InConflict
		} else if anyMarked && uncommits && wasCommitted {
			claim.Conflict = cmp.Or(claim.Conflict, ledger.BesideConflict)
		}
		if _, arriving := p.incoming[path]; arriving {
			claim.Staged = nil
		}
		claim.Head.Commit, claim.Hold = p.onto, nil
		intent.Claims[name] = moved
	}
	return nil
}

// addAuthors makes claims of what the unpushed commits have changed, for the turns that made them.
func (p *planner) addAuthors(ctx context.Context, owned ledger.ByPath[*ledger.Claim]) error {
	for path := range p.committed {
		if owned[path] == nil {
			owned[path] = &ledger.Claim{Head: p.divergence.head}
		}
	}
	changes, err := p.Tree.Repo.CommitChanges(ctx, git.IDs(p.own), git.NoRenames)
	for _, change := range changes {
		if _, lasting := p.committed[change.Path]; !lasting {
			continue
		}
		claim, turns := owned[change.Path], p.ledger.Commit(change.Commit, p.divergence.head.Branch).Turns
		for _, turn := range turns {
			if !claim.OwnedBy(turn) {
				claim.Owners = slices.Concat([]ledger.Owner{{Turn: turn}}, claim.Owners)
			}
		}
	}
	return err
}

// addClashes makes claims of the files in which a merge leaves markers, so that they land once those are gone.
func (p *planner) addClashes(owned ledger.ByPath[*ledger.Claim]) {
	claimed := map[string]bool{}
	for path := range owned {
		claimed[p.nameAfter(path)] = true
	}
	for _, path := range p.clashes.paths {
		if !claimed[path] {
			owned[path] = &ledger.Claim{Head: p.divergence.head}
		}
	}
}
