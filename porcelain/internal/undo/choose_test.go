package undo

import (
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// A history is written newest first. Each commit is its maker's letter and a digit, with the digit of one that it reverts.
func TestNewestOwn(t *testing.T) {
	makers := map[byte]maker{'h': hermesGit, 'a': anAgent, 'u': thisUser, 't': someoneElse}
	cases := []struct {
		history, want string
		own           bool
	}{
		{"h2 h1 u0", "2", true},
		{"h32 h2 h1 u0", "1", true},
		{"h43 h32 h2 h1", "2", true},
		{"t3 a2 h1", "1", true},
		{"t32 h2 h1", "1", true},
		{"t3 u2 h1", "2", false},
		{"h21 h1 t0", "", false},
	}
	for _, c := range cases {
		var history []git.Commit
		for word := range strings.FieldsSeq(c.history) {
			commit := git.Commit{ID: git.ID(strings.Repeat(word[1:2], 40)), Author: git.Author{Name: word}}
			if len(word) > 2 {
				commit.Message = revertMessage([]git.Commit{{ID: git.ID(strings.Repeat(word[2:], 40))}})
			}
			history = append(history, commit)
		}
		got, own := newestOwn(history, func(commit git.Commit) maker { return makers[commit.Author.Name[0]] })
		if string(got.ID) != strings.Repeat(c.want, 40) || own != c.own {
			t.Errorf("%s: got %q and %v, want %q and %v", c.history, got.ID.Short(), own, c.want, c.own)
		}
	}
}
