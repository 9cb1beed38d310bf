package hold

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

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
	// AsInHead is true if it has no uncommitted change.
	AsInHead bool
	// Lost names the commit that is being merged, if the markers that had its side were thrown away.
	Lost string
	// Changed orders the files by their last change.
	Changed int64
}

// ByConflict returns a hold for each of the files, or none if they can all land.
func ByConflict(files []ConflictFile) []*Hold {
	causes := map[string]*Hold{}
	var last *ConflictFile
	for i, file := range files {
		if file.InUse {
			causes[file.Path] = For(Conflict, BesideConflict, "a turn that has not finished is at work on the conflict")
		}
		if file.Lost != "" {
			causes[file.Path] = For(Conflict, Discarded, "its conflict markers were thrown away, and with them the side of "+file.Lost)
		}
		if file.Marked && file.AsInHead {
			causes[file.Path] = For(Conflict, Committed, "its conflict markers were committed")
		} else if file.Marked {
			causes[file.Path] = For(Conflict, Marked, "resolve has left conflict markers there")
		}
		if file.Part != ledger.BesideConflict && (last == nil || file.Changed > last.Changed) {
			last = &files[i]
		}
	}
	// A person who has removed the last marker may not be done yet.
	if len(causes) == 0 && last != nil && last.Part == ledger.MendedByPerson {
		causes[last.Path] = For(Conflict, MendedByPerson, "its conflict markers are gone, but no turn removed them")
	}
	if len(causes) == 0 {
		return nil
	}
	beside := For(Conflict, BesideConflict, "it goes together with the conflict in "+phrase.List(slices.Sorted(maps.Keys(causes))))
	holds := make([]*Hold, len(files))
	for i, file := range files {
		holds[i] = cmp.Or(causes[file.Path], beside)
	}
	return holds
}

func conflictRemedy(cause Cause, commit string) string {
	switch cause {
	case Marked, Committed:
		return "keep what both sides meant, and remove the markers; it lands when the agent's turn ends, or after a person's edit with: " + commit
	case MendedByPerson:
		return "if it is ready, run: " + commit
	case Discarded:
		return "add what the other side meant; then, or to drop that side, run: " + commit
	case BesideConflict:
		return "it lands once the conflict is settled"
	}
	return "once the markers are gone, or if they are meant, run: " + commit
}
