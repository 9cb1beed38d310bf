package record

import (
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

func TestMergesIn(t *testing.T) {
	// A commit is its name and its parents'. The turn's own have capitals.
	cases := []struct {
		name, arrived string
		want          []merge
	}{
		{"only its own", "BA Ao", nil},
		{"a fast-forward", "yx xo", []merge{{tip: "y"}}},
		{"a rebase", "Ay yx xo", []merge{{tip: "y"}}},
		{"a merge", "MAx xo Ao", []merge{{tip: "x", after: "A"}}},
		{"a push, and then a pull", "yA Ax xo", []merge{{tip: "x"}, {tip: "y", after: "A"}}},
	}
	for _, c := range cases {
		var arrived []git.Commit
		var own []git.ID
		for names := range strings.FieldsSeq(c.arrived) {
			commit := git.Commit{ID: git.ID(names[:1])}
			for _, parent := range names[1:] {
				commit.Parents = append(commit.Parents, git.ID(parent))
			}
			if arrived = append(arrived, commit); names[0] < 'a' {
				own = append(own, commit.ID)
			}
		}
		if got := mergesIn(arrived, own); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
