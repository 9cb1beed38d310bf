package hold

import (
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Moment is what a retry depends on.
type Moment struct {
	Head git.Head
	// Closed is true if the branch takes no commits from the session that would retry.
	Closed bool
	// Waiting is true while another turn has unfinished work in the file.
	Waiting bool
}

// Untried reports whether a file has yet to be tried as it now is. The record is nil if it was never held.
func Untried(record *ledger.Hold) bool { return record == nil || record.At == git.Head{} }

// WorthRetrying reports whether queued work could now end differently.
func WorthRetrying(record *ledger.Hold, now Moment) bool {
	if Untried(record) {
		return true
	}
	switch Reason(record.Reason) {
	case Busy, CommitFailed, Submodule, Incomplete, Destructive, Paused:
		return true
	case Shared:
		return !now.Waiting
	case TooLarge:
		return false
	case Protected:
		return !now.Closed
	}
	// The other reasons follow from the branch, from HEAD's copy of the file, and from HEAD's allowlist.
	return record.At != now.Head
}
