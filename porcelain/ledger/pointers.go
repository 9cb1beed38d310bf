package ledger

import (
	"os"
	"slices"
	"time"
)

// pointer is a file that names one thing.
type pointer struct {
	versioned
	To Path `json:"to"`
}

func writePointer(file, to string) error {
	return writeJSON(file, &pointer{versioned{formatVersion}, Path(to)})
}

func readPointer(file string) string {
	var p pointer
	if _, err := readJSON(file, &p); err != nil {
		return ""
	}
	return string(p.To)
}

// AddWorktree remembers a worktree for Worktrees.
func (s *State) AddWorktree(top string) error {
	if file := s.file("worktrees", top); readPointer(file) != top {
		return writePointer(file, top)
	}
	return nil
}

// Worktrees lists the worktrees that hermes-git has worked in.
func (s *State) Worktrees() []string {
	var tops []string
	for _, file := range s.files("worktrees", func(time.Time) bool { return true }) {
		if top := readPointer(file); top != "" {
			tops = append(tops, top)
		}
	}
	slices.Sort(tops)
	return tops
}

// KeepMessage remembers the commit message that the report with an id has shown.
func (s *State) KeepMessage(id, message string) error {
	return writePointer(s.file("messages", id), message)
}

// Message returns what KeepMessage was given, or "".
func (s *State) Message(id string) string { return readPointer(s.file("messages", id)) }

// StartTurn remembers which session began a turn, in case the host renames the session half way.
func (tx *Tx) StartTurn(hostID string, session SessionKey) {
	if err := writePointer(tx.state.file("turns", hostID), string(session)); tx.err == nil {
		tx.err = err
	}
}

// TurnStarter returns the session that began an open turn, or "".
func (tx *Tx) TurnStarter(hostID string) SessionKey {
	return SessionKey(readPointer(tx.state.file("turns", hostID)))
}

// EndTurn undoes StartTurn.
func (tx *Tx) EndTurn(hostID string) { _ = os.Remove(tx.state.file("turns", hostID)) }
