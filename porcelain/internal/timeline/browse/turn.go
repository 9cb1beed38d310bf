package browse

import (
	"cmp"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Turn is what a person sees of a record.
type Turn struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	State   State  `json:"state"`
	// Ended is the time of the last change while the turn is open.
	Ended    time.Time   `json:"ended"`
	Worktree ledger.Path `json:"worktree"`
	Branch   ledger.Path `json:"branch"`
	Subject  string      `json:"subject"`
	Commits  []git.ID    `json:"commits"`
	Files    []File      `json:"files"`

	rank timeline.Rank
}

// ByHand is shown as the Session of a verb that a person ran outside any.
const ByHand = "by-hand"

// NewestFirst compares turns for sorting.
func NewestFirst(a, b Turn) int { return cmp.Compare(b.rank, a.rank) }

// File is a turn's change to one file.
type File struct {
	Path    ledger.Path `json:"path"`
	Added   int         `json:"added"`
	Removed int         `json:"removed"`
	// NoCopy says why a version of the file was not kept, if so.
	NoCopy string `json:"no_copy,omitempty"`
	// Diff is in git's format, with secrets redacted. Only Show sets it.
	Diff string `json:"diff,omitempty"`
}

func fileOf(file timeline.File) File {
	shown := File{Path: ledger.Path(scan.Redact(string(file.Path))), Added: file.Added, Removed: file.Removed}
	for _, version := range []timeline.Version{file.Before, file.After} {
		if version.NoCopy != "" {
			shown.NoCopy = version.NoCopy.Explain()
		}
	}
	return shown
}

// State is what has become of a turn.
type State string

// A turn has the first of these states that applies.
const (
	Undone     State = "undone"
	Open       State = "open"
	Unfinished State = "unfinished"
	Held       State = "held"
	Unpushed   State = "unpushed"
	Published  State = "published"
	Local      State = "local"
)
