package ledger

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// UndoIntent takes back commits: with a revert if it has a Message, and else with a soft reset.
type UndoIntent struct {
	Head git.Head `json:"head"`
	// To is the tree of the revert, or the commit that the branch is reset to.
	To      git.ID   `json:"to,omitempty"`
	Message string   `json:"message,omitempty"`
	Dropped []git.ID `json:"dropped,omitempty"`
	// Undone are the ids of the turns that are taken back, and Redone of those whose own revert is.
	Undone []string `json:"undone,omitempty"`
	Redone []string `json:"redone,omitempty"`
}

func (u *UndoIntent) clone() *UndoIntent {
	if u = shallow(u); u != nil {
		u.Dropped, u.Undone, u.Redone = slices.Clone(u.Dropped), slices.Clone(u.Undone), slices.Clone(u.Redone)
	}
	return u
}
