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
}

// WorthRetrying reports whether queued work could now end differently. The record is nil if the work has not been tried.
func WorthRetrying(record *ledger.Hold, now Moment) bool {
	if record == nil || record.At != now.Head {
		return true
	}
	switch Reason(record.Reason) {
	case Busy, CommitFailed, Shared, Submodule:
		return true
	case Protected:
		return !now.Closed
	}
	return false
}
