package ledger

import (
	"encoding/json"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Intent is a step that changes the repository, recorded before it is taken so
// that the next process can finish it after a crash. At most one field is set.
type Intent struct {
	Commit  *CommitIntent  `json:"commit,omitempty"`
	Move    *MoveIntent    `json:"move,omitempty"`
	Reset   *ResetIntent   `json:"reset,omitempty"`
	Resolve *ResolveIntent `json:"resolve,omitempty"`
	Switch  *SwitchIntent  `json:"switch,omitempty"`
	Undo    *UndoIntent    `json:"undo,omitempty"`
	// Restore says that a restore's plan, which lies beside the ledger, is being carried out.
	Restore bool `json:"restore,omitempty"`
}

// MarshalJSON changes nothing in the form. It keeps encoding/json from studying an intent's many types in every hook, where there is none.
func (i *Intent) MarshalJSON() ([]byte, error) {
	type plain Intent
	return json.Marshal((*plain)(i))
}

// turns lists those that the ledger must keep for the intent's sake.
func (i *Intent) turns() (turns []TurnID) {
	var commits []Commit
	switch {
	case i.Commit != nil:
		return i.Commit.Turns
	case i.Move != nil:
		commits = i.Move.Commits
	case i.Switch != nil:
		commits = i.Switch.Commits
	case i.Undo != nil:
		commits = i.Undo.Commits
	case i.Resolve != nil:
		commits = i.Resolve.Move.Commits
		for _, moved := range i.Resolve.Claims {
			for _, owner := range moved.Claim.Owners {
				turns = append(turns, owner.Turn)
			}
		}
	}
	for _, commit := range commits {
		turns = append(turns, commit.Turns...)
	}
	return turns
}

// CommitIntent is a commit from a private index.
type CommitIntent struct {
	// Action starts the commit's reflog entry.
	Action  string              `json:"action"`
	Head    git.Head            `json:"head"`
	Message string              `json:"message"`
	Turns   []TurnID            `json:"turns"`
	Files   ByPath[PlannedFile] `json:"files"`
	// Snapshot is what was uncommitted before the user's hooks ran, if there are any.
	Snapshot string `json:"snapshot,omitempty"`
	// Confirmed content was shown to a person, so a hook may change none of it.
	Confirmed bool `json:"confirmed,omitempty"`
}

// PlannedFile is one path of a planned commit.
type PlannedFile struct {
	Old git.Entry `json:"old,omitzero"`
	New git.Entry `json:"new,omitzero"`
	// The real index goes from IndexFrom to IndexTo once the commit is made.
	IndexFrom git.Entry `json:"index_from,omitzero"`
	IndexTo   git.Entry `json:"index_to,omitzero"`
	// Content is the worktree's copy that New was made from.
	Content Image `json:"content,omitzero"`
	// Separated is true if the worktree's copy has lines that New leaves out.
	Separated bool `json:"separated,omitempty"`
	// Whole is the worktree's copy as git would store it.
	Whole git.Entry `json:"whole,omitzero"`
}

// MoveIntent takes the checked-out branch, with its files, to replayed commits.
type MoveIntent struct {
	Branch   string   `json:"branch"`
	From     git.ID   `json:"from"`
	To       git.ID   `json:"to"`
	Replaced []git.ID `json:"replaced"`
	Commits  []Commit `json:"commits"`
}

// ResetIntent drops refused commits, and queues their work again.
type ResetIntent struct {
	Branch  string   `json:"branch"`
	Tip     git.ID   `json:"tip"`
	Base    git.ID   `json:"base,omitempty"`
	Dropped []git.ID `json:"dropped"`
	Hold    Hold     `json:"hold"`
}
