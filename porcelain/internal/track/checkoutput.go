package track

import (
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/check"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// withoutChecksOutput keeps a command from claiming what the check wrote while both ran.
func (t *Tracker) withoutChecksOutput(edits []claims.Edit, call *ledger.Call, after *ledger.Snapshot, named []string) []claims.Edit {
	if len(edits) == 0 {
		return edits
	}
	overlap, found := check.During(t.Tree.Store, call.Started)
	if !found {
		return edits
	}
	var namedFiles []string
	for _, path := range named {
		namedFiles = append(namedFiles, filters.RealPath(filters.Absolute(t.Session.Dir, path)))
	}
	var kept []claims.Edit
	for _, e := range edits {
		file, dirty := after.Dirty[e.Path]
		change := check.Change{Edit: e, Named: slices.Contains(namedFiles, t.Tree.File(e.Path)), Tracked: file.Tracked || !dirty}
		if e, claimed := overlap.Sift(change); claimed {
			kept = append(kept, e)
		}
	}
	return kept
}
