package report

import (
	"encoding/json"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// Report is what a verb did in one worktree.
type Report struct {
	Path   ledger.Path `json:"path"`
	Branch string      `json:"branch"`
	Ahead  int         `json:"ahead"`
	Behind int         `json:"behind"`
	// Commits are those that the verb made and kept.
	Commits     []git.ID      `json:"commits"`
	Pushed      bool          `json:"pushed"`
	PushFailure protect.Class `json:"push_failure"`
	Held        []Held        `json:"held"`
	Notes       Notes         `json:"notes"`
	NeedsPerson bool          `json:"needs_person"`
	// PullRequest is the link to the branch's pull request, if hermes-git has opened or found one.
	PullRequest string `json:"pull_request"`
}

// Held is a file that a turn changed, and that stays uncommitted.
type Held struct {
	Path   ledger.Path `json:"path"`
	Reason hold.Reason `json:"reason"`
	Detail string      `json:"detail"`
}

// Note is a message about one worktree.
type Note struct {
	Kind NoteKind
	Text string
}

// Notes are a list of texts in JSON, less those that only repeat Commits and Pushed.
type Notes []Note

// MarshalJSON implements json.Marshaler.
func (notes Notes) MarshalJSON() ([]byte, error) {
	texts := []string{}
	for _, note := range notes {
		if note.Kind != Success {
			texts = append(texts, note.Text)
		}
	}
	return json.Marshal(texts)
}

// NoteKind says who needs to hear a Note.
type NoteKind int

// The kinds of Note.
const (
	Success NoteKind = iota // a commit or a push, for the person only
	Notice                  // anything else that needs no action, for the model too
	Problem                 // for both, and needs a person
)
