package task

import (
	"slices"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestMayHaveChange(t *testing.T) {
	newestFirst := []git.Commit{{ID: "4"}, {ID: "3"}, {ID: "2"}, {ID: "1"}}
	touched := []git.Change{{Commit: "4", Path: "a"}, {Commit: "3", Path: "other"}, {Commit: "2", Path: "b"}, {Commit: "1", Path: "a"}}
	for name, test := range map[string]struct {
		change ledger.ByPath[git.Change]
		want   []git.ID
	}{
		"one file":            {ledger.ByPath[git.Change]{"a": {}}, []git.ID{"1", "4"}},
		"over two commits":    {ledger.ByPath[git.Change]{"a": {}, "b": {}}, []git.ID{"2", "4"}},
		"only a part arrived": {ledger.ByPath[git.Change]{"a": {}, "c": {}}, nil},
		"no change":           {nil, nil},
	} {
		if got := git.IDs(mayHaveChange(newestFirst, touched, test.change)); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
