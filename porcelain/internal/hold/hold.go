// Package hold decides why a file stays uncommitted, when it is worth another try, and
// what resolves it. It does no I/O.
package hold

import (
	"cmp"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Reason is why a file is held.
type Reason string

// The reasons for holding a file.
const (
	SecretName    Reason = "secret-name"
	AgentState    Reason = "agent-state"
	Excluded      Reason = "excluded"
	Artifact      Reason = "artifact"
	Conflict      Reason = "conflict"
	SecretContent Reason = "secret-content"
	PersonalData  Reason = "personal-data"
	TooLarge      Reason = "too-large"
	Submodule     Reason = "submodule"
	Mixed         Reason = "mixed"
	Shared        Reason = "shared"
	BranchChanged Reason = "branch-changed"
	Busy          Reason = "busy"
	Detached      Reason = "detached"
	CommitFailed  Reason = "commit-failed"
	Protected     Reason = "protected"
	Refused       Reason = "refused"
	Incomplete    Reason = "incomplete"
	Destructive   Reason = "destructive"
	Paused        Reason = "paused"
)

// ForName reports whether the reason is the file's name, which no retry would change.
func (r Reason) ForName() bool {
	return r == SecretName || r == AgentState || r == Excluded || r == Artifact
}

// IsPersonsToLift reports whether an agent must ask before it names a file that is held for the reason.
func (r Reason) IsPersonsToLift() bool { return r == Mixed || r == TooLarge || r == Destructive }

// StopsAll reports whether the reason holds every file in the worktree alike.
func (r Reason) StopsAll() bool { return r == Busy || r == Detached || r == Protected || r == Paused }

// Kind is all of a Hold that its remedy depends on.
type Kind struct {
	Reason Reason
	Cause  Cause
	// Turn is the one to keep or to take back, if the hold is for that.
	Turn ledger.TurnID
}

// Hold is why one file stays uncommitted.
type Hold struct {
	Kind
	// Detail is the cause, in words for a person.
	Detail string
}

// New returns a Hold with its reason's usual remedy.
func New(reason Reason, detail string) *Hold { return For(reason, Usual, detail) }

// For returns a Hold with a cause of its own.
func For(reason Reason, cause Cause, detail string) *Hold {
	return &Hold{Kind{Reason: reason, Cause: cause}, detail}
}

// ForOtherName holds the other name of a rename for the same reason.
func (h Hold) ForOtherName(detail string) *Hold { return &Hold{Kind{h.Reason, Usual, h.Turn}, detail} }

// Stored reads a Hold from the ledger's record of it.
func Stored(record *ledger.Hold) Hold {
	return Hold{Kind{Reason(record.Reason), cmp.Or(Cause(record.Cause), causeInWords(record)), record.Turn}, record.Detail}
}
