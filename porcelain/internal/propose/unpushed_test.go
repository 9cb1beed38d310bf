package propose

import (
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// stackOfLetters builds commits from the tip down to "remote". Those in lower case are turns', except that
// b holds a person's work. An m is a merge.
func stackOfLetters(letters string) stack {
	s := stack{head: git.Head{Branch: "main", Commit: "remote"}, ledger: &ledger.Ledger{}}
	for i := len(letters) - 1; i >= 0; i-- {
		commit := git.Commit{ID: git.ID(letters[i : i+1]), Parents: []git.ID{s.head.Commit}}
		record := ledger.Commit{ID: commit.ID, Branch: "main"}
		switch commit.ID {
		case "b":
			record.Blocked = "it holds a person's lines"
		case "m":
			commit.Parents = append(commit.Parents, "side")
		}
		if letters[i] >= 'a' {
			s.ledger.Record(record)
		}
		s.commits, s.head.Commit = append([]git.Commit{commit}, s.commits...), commit.ID
	}
	return s
}

func TestTheOldBranchKeepsEveryCommitOfAPerson(t *testing.T) {
	for letters, want := range map[string]git.ID{
		"": "remote", "ts": "remote", "tP": "P", "Pt": "P", "tPs": "P", "tbs": "b", "tms": "remote", "tmP": "m",
	} {
		if intent := stackOfLetters(letters).handOver(); intent.Keeps != want || intent.Task.Start != "remote" {
			t.Errorf("%q: keeps %s, and starts at %s", letters, intent.Keeps, intent.Task.Start)
		}
	}
}
