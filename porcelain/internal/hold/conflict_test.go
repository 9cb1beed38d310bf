package hold

import (
	"slices"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestConflictLandsTogether(t *testing.T) {
	var (
		beside   = ConflictFile{Path: "beside", Part: ledger.BesideConflict, Changed: 9}
		marked   = ConflictFile{Path: "marked", Part: ledger.InConflict, Marked: true}
		byPerson = ConflictFile{Path: "person", Part: ledger.MendedByPerson, Changed: 2}
		earlier  = ConflictFile{Path: "earlier", Part: ledger.InConflict, Changed: 1}
		later    = ConflictFile{Path: "later", Part: ledger.InConflict, Changed: 3}
		inUse    = ConflictFile{Path: "used", Part: ledger.BesideConflict, InUse: true}
	)
	for name, c := range map[string]struct {
		files []ConflictFile
		want  []Cause
	}{
		"one marker holds all":      {[]ConflictFile{marked, later}, []Cause{Marked, BesideConflict}},
		"a turn removed the last":   {[]ConflictFile{byPerson, later, beside}, nil},
		"a person removed the last": {[]ConflictFile{byPerson, earlier}, []Cause{MendedByPerson, BesideConflict}},
		"a turn is still at it":     {[]ConflictFile{inUse, later}, []Cause{BesideConflict, BesideConflict}},
	} {
		var got []Cause
		for _, h := range ByConflict(c.files) {
			got = append(got, h.Cause)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestHasResolveMarker(t *testing.T) {
	for content, want := range map[string]bool{
		"<<<<<<< " + OurSide + "\r\n":             true,
		"kept\n>>>>>>>>>> " + TheirSide + ":a.py": true,
		"<<<<<<< HEAD\n=======\n>>>>>>> topic\n":  false,
		"such as <<<<<<< " + OurSide + "\n":       false,
	} {
		if HasResolveMarker([]byte(content)) != want {
			t.Errorf("%q: want %v", content, want)
		}
	}
}
