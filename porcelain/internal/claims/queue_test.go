package claims

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func held(reason hold.Reason, tried time.Duration) *ledger.Hold {
	return &ledger.Hold{Reason: string(reason), At: onMain, Tried: start.Add(tried)}
}

func TestWhatATurnEndTries(t *testing.T) {
	b := bookOf(finished, finished, finished, finished, finished, open)
	b.give("busy", "a").Hold = held(hold.Busy, 2)
	b.give("failed", "b").Hold = held(hold.CommitFailed, 1)
	b.give("mixed", "c").Hold = held(hold.Mixed, 0)
	b.give("shared", "df").Hold = held(hold.Shared, 0)
	b.give("new", "e")
	b.give("under way", "f")
	expect(t, "flush", letters(Queued(b.Ledger)), "abcde")
	untried, retries := Due(b.Ledger, onMain, false)
	expect(t, "untried", letters(untried), "e")
	expect(t, "retries, in rotation", letters(retries), "ba")

	moved := git.Head{Branch: "main", Commit: "c2"}
	_, retries = Due(b.Ledger, moved, false)
	expect(t, "after someone else's commit", letters(retries), "cba")
	CarryHolds(b.Ledger, onMain, moved.Commit)
	_, retries = Due(b.Ledger, moved, false)
	expect(t, "after a turn's commit", letters(retries), "ba")
}

func TestARenameIsCommittedByItsLastTurn(t *testing.T) {
	b := bookOf(finished, finished)
	old := b.give("old", "a")
	old.Partner, b.give("new", "ab").Partner = "new", "old"
	expect(t, "turn", CommittingTurn(b.Ledger, old).ID, "b")
}

func TestWaitingFor(t *testing.T) {
	for name, tt := range map[string]struct {
		other  ledger.TurnState
		inHead git.ID
		want   string
	}{
		"a finished turn":                   {finished, "old", "[]"},
		"an open one":                       {open, "left", "[b]"},
		"an unfinished one":                 {unfinished, "old", "[b]"},
		"one whose part a person committed": {unfinished, "left", "[]"},
	} {
		b := bookOf(finished, tt.other)
		expect(t, name, fmt.Sprint(WaitingFor(b.Ledger, b.give("f", "ba"), []git.ID{tt.inHead})), tt.want)
	}
}

func TestPending(t *testing.T) {
	b := bookOf(unfinished, open, finished)
	b.give("f", "ac")
	b.Record(ledger.Commit{ID: "c2", Turns: []ledger.TurnID{"b", "c"}})
	var got []string
	for _, turn := range Pending(b.Ledger) {
		got = append(got, turn.Session+" "+string(turn.State)+": "+Describe(turn))
	}
	expect(t, "turns", strings.Join(got, "; "), "a unfinished: f; b open: its commits")
}

func TestAPushProblemLastsWhileWorkWaitsForIt(t *testing.T) {
	for name, tt := range map[string]struct {
		work  func(*Book)
		lasts bool
	}{
		"nothing":            {func(*Book) {}, false},
		"a local commit":     {func(b *Book) { b.Record(ledger.Commit{ID: "c2", Local: true}) }, false},
		"an unpushed commit": {func(b *Book) { b.Record(ledger.Commit{ID: "c2"}) }, true},
		"a commit of another branch": {func(b *Book) {
			b.PushProblem.Branch = "topic"
			b.Record(ledger.Commit{ID: "c2", Branch: "main"})
		}, false},
		"a refused file":   {func(b *Book) { b.give("f", "a").Refused = "no" }, true},
		"a protected file": {func(b *Book) { b.give("f", "a").Hold = held(hold.Protected, 0) }, true},
	} {
		b := bookOf(finished)
		b.PushProblem = &ledger.PushProblem{}
		tt.work(b)
		ForgetSolvedProblem(b.Ledger)
		expect(t, name, b.PushProblem != nil, tt.lasts)
	}
}
