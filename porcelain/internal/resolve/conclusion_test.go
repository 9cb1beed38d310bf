package resolve

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A history gives the files of each commit, oldest first. The commits are numbered from 1, and a and b have clashed.
func TestWhatAMergeTakesOfTheCommitsOnItsStandIn(t *testing.T) {
	for history, want := range map[string]string{
		"":       "files [], by [], absorbed [], others []",
		"x":      "files [], by [], absorbed [], others [1]",
		"abx":    "files [a1 b1], by [1], absorbed [], others [1]",
		"ax b":   "files [a1 b2], by [1 2], absorbed [2], others [1]",
		"x ab":   "files [a2 b2], by [2], absorbed [2], others [1]",
		"x ax":   "files [a2], by [2], absorbed [], others [2 1]",
		"a a b":  "files [a1 b3], by [1 3], absorbed [1 3], others [2]",
		"x a ab": "files [a2 b3], by [2 3], absorbed [2], others [3 1]",
	} {
		var commits []git.Commit
		var changes []git.Change
		for i, files := range strings.Fields(history) {
			id := git.ID(fmt.Sprint(i + 1))
			commits = slices.Insert(commits, 0, git.Commit{ID: id})
			for _, file := range files {
				changes = append(changes, git.Change{Commit: id, Path: string(file), New: git.Entry{ID: id}})
			}
		}
		s := settle(commits, changes, []ledger.Path{"a", "b"})
		var files []string
		for path, file := range s.files {
			files = append(files, path+string(file.ID))
		}
		slices.Sort(files)
		if got := fmt.Sprintf("files %v, by %v, absorbed %v, others %v", files, s.by, git.IDs(s.absorbed), git.IDs(s.others)); got != want {
			t.Errorf("%q: got %s, want %s", history, got, want)
		}
	}
}
