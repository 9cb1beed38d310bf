package effects

import "testing"

func TestWhichReflogEntriesMakeACommit(t *testing.T) {
	for action, want := range map[string]bool{
		"commit: Add a":                        true,
		"commit (amend): Add a":                true,
		"cherry-pick: Add a":                   true,
		"cherry-pick: fast-forward":            false,
		"rebase (squash): # This is a":         true,
		"pull --rebase (pick): Add a":          true,
		"rebase (start): checkout main":        false,
		"merge wip: Fast-forward":              false,
		"checkout: moving from main to (pick)": false,
		"reset: moving to HEAD^":               false,
	} {
		if got := makesCommit(action); got != want {
			t.Errorf("%q: got %t", action, got)
		}
	}
}
