package ledger

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// UndoIntent takes back commits: with a revert if it has a Message, else with a replay if it is Hard, and else with a soft reset.
type UndoIntent struct {
	Head git.Head `json:"head"`
	// To is the tree of the revert, or the commit that the branch is reset to.
	To      git.ID   `json:"to,omitempty"`
	Message string   `json:"message,omitempty"`
	Dropped []git.ID `json:"dropped,omitempty"`
	// Hard moves the files too. Commits are the copies of the Dropped ones that stay.
	Hard    bool     `json:"hard,omitempty"`
	Commits []Commit `json:"commits,omitempty"`
	// Restored are the files that have the content which they are to get, as after a restore.
	Restored []Path `json:"restored,omitempty"`
	// Undone are the ids of the turns that are taken back, and Redone of those whose own revert is.
	Undone []string `json:"undone,omitempty"`
	Redone []string `json:"redone,omitempty"`
}

func (u *UndoIntent) clone() *UndoIntent {
	if u = shallow(u); u != nil {
		u.Dropped, u.Undone, u.Redone = slices.Clone(u.Dropped), slices.Clone(u.Undone), slices.Clone(u.Redone)
		u.Commits, u.Restored = cloneCommits(u.Commits), slices.Clone(u.Restored)
	}
	return u
}
