package task

import (
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestMustTell(t *testing.T) {
	for name, test := range map[string]struct {
		worked, told, now ledger.Path
		when              Moment
		want              bool
	}{
		"no task, ever":                 {"", "", "", AtPrompt, false},
		"a new session":                 {"", "", "a", AtPrompt, true},
		"a worktree that is new to it":  {"", "", "a", MidTurn, true},
		"one that has only read":        {"", "a", "a", AtPrompt, false},
		"its own task":                  {"a", "a", "a", AtPrompt, false},
		"its own, after a compaction":   {"a", "a", "a", AfterCompaction, true},
		"back on its own":               {"a", "b", "a", AtPrompt, false},
		"switched under it":             {"a", "a", "b", MidTurn, true},
		"still another, at each prompt": {"a", "b", "b", AtPrompt, true},
		"but not at each call":          {"a", "b", "b", MidTurn, false},
		"after its own next":            {"a", "a", "", MidTurn, false},
		"after a person's next":         {"a", "a", "", AtPrompt, true},
		"which is told once":            {"a", "", "", AtPrompt, false},
	} {
		if got := mustTell(ledger.KnownTasks{Worked: test.worked, Told: test.told}, test.now, test.when); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
