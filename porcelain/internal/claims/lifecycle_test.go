package claims

import (
	"fmt"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestOnlyATurnWithWorkAdopts(t *testing.T) {
	for name, tt := range map[string]struct {
		work   func(*Book)
		owners string
	}{
		"one that only talks": {func(*Book) {}, "a"},
		"one with a file":     {func(b *Book) { b.give("other", "b") }, "b"},
		"one with a commit":   {func(b *Book) { b.Record(ledger.Commit{ID: "c2", Turns: []ledger.TurnID{"b"}}) }, "b"},
		"another session's":   {func(b *Book) { b.give("other", "b"); b.Turns["b"].Session = "b" }, "a"},
	} {
		b := bookOf(unfinished, finished)
		b.Turns["b"].Session = "a"
		b.give("f", "a")
		b.Record(ledger.Commit{ID: "c1", Turns: []ledger.TurnID{"a"}})
		tt.work(b)
		Adopt(b.Ledger, b.Turns["b"])
		expect(t, name, b.owners("f"), tt.owners)
		expect(t, name+": the commit", string(b.Commit("c1", "").Turns[0]), tt.owners)
	}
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
