package hold

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// The labels of the conflict markers that resolve writes.
const (
	OurSide   = "here, in the worktree"
	TheirSide = "there, on the remote"
)

// HasResolveMarker finds even one that is left over from a set. The labels tell it from any marker that is meant.
func HasResolveMarker(content []byte) bool {
	for line := range bytes.Lines(content) {
		opens := line[0] == '<' && bytes.Contains(line, []byte("<<<<<<< "+OurSide))
		if closes := line[0] == '>' && bytes.Contains(line, []byte(">>>>>>> "+TheirSide)); opens || closes {
			return true
		}
	}
	return false
}

// ConflictFile is one file of the work that resolve holds together.
type ConflictFile struct {
	Path string
	Part ledger.ConflictPart
	// Marked is true while it has a marker, and InUse while a turn that has not finished has work in it.
	Marked, InUse bool
	// Changed orders the files by their last change.
	Changed int64
}

const (
	stillMarked    = "resolve has left conflict markers there"
	mendedByPerson = "its conflict markers are gone, but no turn removed them"
	stillInUse     = "a turn that has not finished is at work on the conflict"
	besideConflict = "it goes together with the conflict in "
)

// ByConflict returns a hold for each of the files, or none if they can all land.
func ByConflict(files []ConflictFile) []*Hold {
	causes := map[string]string{}
	var last *ConflictFile
	for i, file := range files {
		if file.InUse {
			causes[file.Path] = stillInUse
		}
		if file.Marked {
			causes[file.Path] = stillMarked
		}
		if file.Part != ledger.BesideConflict && (last == nil || file.Changed > last.Changed) {
			last = &files[i]
		}
	}
	// A person who has removed the last marker may not be done yet.
	if len(causes) == 0 && last != nil && last.Part == ledger.MendedByPerson {
		causes[last.Path] = mendedByPerson
	}
	if len(causes) == 0 {
		return nil
	}
	beside := besideConflict + phrase.List(slices.Sorted(maps.Keys(causes)))
	holds := make([]*Hold, len(files))
	for i, file := range files {
		holds[i] = New(Conflict, cmp.Or(causes[file.Path], beside))
	}
	return holds
}

func (h Hold) conflictPart() ledger.ConflictPart {
	switch {
	case h.Detail == stillMarked:
		return ledger.InConflict
	case h.Detail == mendedByPerson:
		return ledger.MendedByPerson
	case h.Detail == stillInUse, strings.HasPrefix(h.Detail, besideConflict):
		return ledger.BesideConflict
	}
	return ""
}

func conflictRemedy(part ledger.ConflictPart, commit string) string {
	switch part {
	case ledger.InConflict:
		return "keep what both sides meant, and remove the markers; it lands when the agent's turn ends, or after a person's edit with: " + commit
	case ledger.MendedByPerson:
		return "if it is ready, run: " + commit
	case ledger.BesideConflict:
		return "it lands once the conflict is settled"
	}
	return "once the markers are gone, or if they are meant, run: " + commit
}
