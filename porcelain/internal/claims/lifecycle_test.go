package claims

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestSteered(t *testing.T) {
	// Each letter is a file, and "-" a deletion.
	of := func(files string) Footprint {
		f := Footprint{Paths: map[string]bool{}, Deletes: strings.Contains(files, "-")}
		for _, path := range strings.Split(strings.Trim(files, "-"), "") {
			f.Paths[path] = true
		}
		return f
	}
	for _, tt := range []struct{ name, later, a, b, want string }{
		{"an unrelated fix", "z", "x", "y", "[]"},
		{"a file in common", "x", "wx", "y", "[a]"},
		{"one that deletes", "x", "x-", "x", "[b]"},
		{"the later turn may delete", "x-", "x", "y", "[a]"},
		{"through another that joins", "x", "xy", "yz", "[a b]"},
		{"not through one that stays", "x", "xy-", "yz", "[]"},
	} {
		joining := Steered(of(tt.later), map[ledger.TurnID]Footprint{"a": of(tt.a), "b": of(tt.b)})
		slices.Sort(joining)
		expect(t, tt.name, fmt.Sprint(joining), tt.want)
	}
}

func TestAnHeirTakesFilesCommitsAndBlame(t *testing.T) {
	b := bookOf(unfinished, finished)
	b.give("f", "a")
	b.Record(ledger.Commit{ID: "c1", Turns: []ledger.TurnID{"a"}})
	HandOver(b.Ledger, []ledger.TurnID{"a"}, b.Turns["b"])
	expect(t, "the file", b.owners("f"), "b")
	expect(t, "the commit", fmt.Sprint(b.Commit("c1", "").Turns), "[b]")
	expect(t, "the records", fmt.Sprint(MarkOpen(b.Ledger, ledger.Turn{ID: "b"}).Records()), "[a b]")
}

func TestAnOrphansFileGoesWithALaterFinishedEdit(t *testing.T) {
	for owners, want := range map[string]string{"ab": "b", "ba": "ba", "ac": "ac", "a": "a"} {
		b := bookOf(unfinished, finished, open)
		b.give("f", owners)
		TakeOverOrphans(b.Ledger, []ledger.TurnID{"a"})
		expect(t, owners, b.owners("f"), want)
	}
}

func TestAbandon(t *testing.T) {
	b := bookOf(open, open, finished)
	told := b.begin("b", ledger.WatchCall)
	told.ID, told.Finishing = WatchID("b"), start
	for id, want := range map[ledger.TurnID]ledger.TurnState{"a": unfinished, "b": open, "c": finished} {
		b.Abandon(id)
		expect(t, string(id), b.Turns[id].State, want)
	}
}

func TestACommandThatHasReturnedIsUnreadOnceItsTurnEnds(t *testing.T) {
	b := bookOf(open)
	b.begin("a", ledger.ShellCall).Returned = start
	expect(t, "while open", len(Unread(b.Ledger)), 0)
	b.End("a", finished)
	expect(t, "once finished", len(Unread(b.Ledger)), 1)
}

func TestTheAgentsCommitTurn(t *testing.T) {
	b := bookOf(open, open)
	b.give("f", "a")
	b.begin("b", ledger.ShellCall)
	expect(t, "with no such command", CommittingCall(b.Ledger, "commit-turn", start), nil)
	call := b.begin("a", ledger.ShellCall)
	call.Reach.Verbs = []string{"commit-turn"}
	expect(t, "with one", CommittingCall(b.Ledger, "commit-turn", start), call)
	SplitOff(b.Ledger, "a", &ledger.Turn{ID: "z", State: finished})
	expect(t, "the work so far", b.owners("f"), "z")
	expect(t, "the turn", b.Turns["a"].State, open)
}

func TestAnAgentsCommitBelongsToEveryCommandThatWasRunning(t *testing.T) {
	b := bookOf(open, open, open)
	b.begin("b", ledger.ShellCall)
	b.begin("c", ledger.FileCall, "f")
	RecordAgentCommits(b.Ledger, &ledger.Call{Turn: "a"}, []ledger.Commit{{ID: "c2", Branch: "main", Turns: []ledger.TurnID{"forgotten"}}}, start)
	expect(t, "turns", fmt.Sprint(b.Commit("c2", "main").Turns), "[a b]")
}
