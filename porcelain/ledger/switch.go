package ledger

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// SwitchIntent takes the worktree, with everyone's uncommitted work, to another branch or to none.
type SwitchIntent struct {
	From git.Head `json:"from"`
	To   git.Head `json:"to"`
	// Creates is true if the branch is a new one.
	Creates bool `json:"creates,omitempty"`
	// Keeps is where the old branch is left.
	Keeps git.ID `json:"keeps,omitempty"`
	// Replaced are the old branch's commits that go along, and Commits their records on the new one.
	Replaced []git.ID `json:"replaced,omitempty"`
	Commits  []Commit `json:"commits,omitempty"`
}

func (s *SwitchIntent) clone() *SwitchIntent {
	if s = shallow(s); s != nil {
		s.Replaced, s.Commits = slices.Clone(s.Replaced), cloneSlice(s.Commits, func(c Commit) Commit { return *c.clone() })
	}
	return s
}
