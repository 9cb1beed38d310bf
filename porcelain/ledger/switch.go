package ledger

import (
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// SwitchIntent takes the worktree, with everyone's uncommitted work, to another branch or to none.
type SwitchIntent struct {
	From git.Head `json:"from"`
	To   git.Head `json:"to"`
	// Task is set if the branch is a new one. Otherwise the switch is to Base, whose local branch was at BaseWas.
	Task    *Task  `json:"task,omitempty"`
	Base    Base   `json:"base,omitzero"`
	BaseWas git.ID `json:"base_was,omitempty"`
	// Because opens the note about the switch.
	Because string `json:"because,omitempty"`
	// Keeps is where the old branch is left.
	Keeps git.ID `json:"keeps,omitempty"`
	// Replaced are the old branch's commits that go along, and Commits their records on the new one.
	Replaced []git.ID `json:"replaced,omitempty"`
	Commits  []Commit `json:"commits,omitempty"`
	// Renamed maps replayed commits to their copies.
	Renamed map[git.ID]git.ID `json:"renamed,omitempty"`
}

// AdvancesBase reports whether the base's local branch must be moved or made before it is checked out.
func (s *SwitchIntent) AdvancesBase() bool {
	return s.Task == nil && s.To.Branch != "" && s.BaseWas != s.To.Commit
}

func (s *SwitchIntent) clone() *SwitchIntent {
	if s = shallow(s); s != nil {
		s.Task, s.Renamed = s.Task.clone(), maps.Clone(s.Renamed)
		s.Replaced, s.Commits = slices.Clone(s.Replaced), cloneCommits(s.Commits)
	}
	return s
}
