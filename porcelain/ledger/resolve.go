package ledger

import (
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// ResolveIntent takes the checked-out branch to the remote's tip, or to commits replayed there, with everyone's changes on top.
type ResolveIntent struct {
	Move  MoveIntent         `json:"move"`
	Files ByPath[Transition] `json:"files,omitempty"`
	Index ByPath[Transition] `json:"index,omitempty"`
	// Claims take the place of those on the paths in Released.
	Claims   ByPath[MovedClaim] `json:"claims,omitempty"`
	Released []Path             `json:"released,omitempty"`
}

// Transition is one path before and after a step.
type Transition struct {
	From git.Entry `json:"from,omitzero"`
	To   git.Entry `json:"to,omitzero"`
}

// MovedClaim is a claim that has no images yet, since its file is still to be written.
type MovedClaim struct {
	Claim *Claim `json:"claim"`
	// Before is the file with only a person's changes, if it has any.
	Before *git.Entry `json:"before,omitempty"`
	After  git.Entry  `json:"after,omitzero"`
}

// ConflictPart is a file's part in work that resolve has left with markers, and that lands together.
type ConflictPart string

// The parts of a conflict.
const (
	// BesideConflict got no markers, and waits for the files that did.
	BesideConflict ConflictPart = "beside"
	// InConflict got markers.
	InConflict ConflictPart = "marked"
	// MendedByPerson got markers, and was last changed outside any turn.
	MendedByPerson ConflictPart = "mended"
)

func (r *ResolveIntent) clone() *ResolveIntent {
	if r = shallow(r); r != nil {
		r.Move.Replaced, r.Move.Commits = slices.Clone(r.Move.Replaced), cloneCommits(r.Move.Commits)
		r.Files, r.Index, r.Released = maps.Clone(r.Files), maps.Clone(r.Index), slices.Clone(r.Released)
		r.Claims = cloneMap(r.Claims, func(moved MovedClaim) MovedClaim {
			return MovedClaim{moved.Claim.clone(), shallow(moved.Before), moved.After}
		})
	}
	return r
}
