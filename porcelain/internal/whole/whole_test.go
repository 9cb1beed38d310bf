package whole

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// queueOf reads turns of the form "SESSION FILE...", which end in order and are called a, b, c.
// A held file has a leading "!", and a loose one "?". The session "-" is none.
func queueOf(turns ...string) Queue {
	queue := Queue{}
	for i, turn := range turns {
		words := strings.Fields(turn)
		work := &Work{Session: ledger.SessionKey(strings.Trim(words[0], "-")), Ended: time.Unix(int64(i), 0)}
		for _, word := range words[1:] {
			switch path := strings.TrimLeft(word, "!?"); word[0] {
			case '?':
				work.Unclaimed = append(work.Unclaimed, path)
			case '!':
				work.Held = append(work.Held, path)
				fallthrough
			default:
				work.Claimed = append(work.Claimed, path)
			}
		}
		queue[ledger.TurnID(rune('a'+i))] = work
	}
	return queue
}

func TestTogether(t *testing.T) {
	for _, tt := range []struct {
		name  string
		queue Queue
		want  []ledger.TurnID
	}{
		{"nothing is held", queueOf("s x", "s y"), []ledger.TurnID{"b"}},
		{"the session's later work", queueOf("s !x", "s y"), []ledger.TurnID{"a", "b"}},
		{"not its earlier work", queueOf("s w", "s !x"), []ledger.TurnID{"b"}},
		{"another session", queueOf("s !x", "t y"), []ledger.TurnID{"b"}},
		{"calls by hand", queueOf("- !x", "- y"), []ledger.TurnID{"b"}},
		{"a shared file", queueOf("s x y", "t y"), []ledger.TurnID{"a", "b"}},
		{"a file that a person names", queueOf("s ?x y", "- x"), []ledger.TurnID{"a", "b"}},
		{"a file that a person has edited", queueOf("s ?x", "s y"), []ledger.TurnID{"a", "b"}},
		{"a chain", queueOf("s !x y", "t !y", "t z", "u w"), []ledger.TurnID{"a", "b", "c"}},
	} {
		if got := slices.Sorted(maps.Keys(tt.queue.Together("b"))); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestVerdict(t *testing.T) {
	secret, name := hold.New(hold.SecretContent, ""), hold.New(hold.SecretName, "")
	for _, tt := range []struct {
		name, turn string
		file       File
		whole      bool
	}{
		{"nothing is held", "s x y", File{Path: "x"}, true},
		{"a held file", "s x y", File{Path: "x", Hold: secret}, false},
		{"untracked, and held for its name", "s x y", File{Path: "x", Hold: name}, true},
		{"tracked, and held for its name", "s x y", File{Path: "x", Hold: name, Tracked: true}, false},
		{"a person's lines stay out", "s x y", File{Path: "x", Separated: true}, true},
		{"a loose file", "s ?x y", File{Path: "z"}, false},
		{"a loose file that goes along", "s ?x y", File{Path: "x"}, true},
		{"only later lines of a loose file", "s ?x y", File{Path: "x", Separated: true}, false},
	} {
		got := queueOf(tt.turn).Verdict([]File{tt.file, {Path: "y"}})
		if (got == nil) != tt.whole || got != nil && !strings.Contains(got.Detail, "with x,") {
			t.Errorf("%s: got %v", tt.name, got)
		}
	}
}

func TestACommitWaitsForItsTurnAndItsSession(t *testing.T) {
	queue := queueOf("t z", "s !x ?y")
	for _, tt := range []struct {
		id    ledger.TurnID
		turn  ledger.Turn
		files int
	}{
		{"b", ledger.Turn{Solo: true}, 2},
		{"later", ledger.Turn{Listener: "s", Ended: time.Unix(2, 0)}, 2},
		{"earlier", ledger.Turn{Listener: "s", Ended: time.Unix(0, 0)}, 0},
		{"other", ledger.Turn{Listener: "t", Ended: time.Unix(2, 0)}, 0},
	} {
		if got := queue.Awaited(tt.id, &tt.turn); len(got) != tt.files {
			t.Errorf("%s: got %v", tt.id, got)
		}
	}
}
