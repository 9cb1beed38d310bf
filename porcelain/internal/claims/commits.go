package claims

import (
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// NotATurnsWork is why a commit that no turn made is not pushed.
const NotATurnsWork = "it is not a finished turn's work"

// RecordAgentCommits gives commits to the call's turn, and to any other whose running command may have made them.
func RecordAgentCommits(l *ledger.Ledger, call *ledger.Call, commits []ledger.Commit, now time.Time) {
	for _, commit := range commits {
		if record := l.Commit(commit.ID, commit.Branch); record != nil && record.Branch == commit.Branch {
			continue
		}
		commit.Turns = slices.DeleteFunc(lists.AppendNew(slices.Clone(commit.Turns), call.Turn), func(id ledger.TurnID) bool { return l.Turns[id] == nil })
		for _, other := range l.Calls {
			if other.Kind == ledger.ShellCall && other.Reach.CanCommit() && Running(other, now) {
				commit.Turns = lists.AppendNew(commit.Turns, other.Turn)
			}
		}
		l.Record(commit)
	}
}
