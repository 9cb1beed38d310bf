package shell

import (
	"slices"
	"testing"
)

func TestAVerbIsFoundInAnyTextThatMayRun(t *testing.T) {
	for line, want := range map[string][]string{
		`$(command -v hermes-git) allow a.py`:                                            {"allow"},
		`echo "hermes-git flush --all" | sh`:                                             {"flush"},
		"bash <<'END'\nhermes-git task merge\nEND":                                       {"task merge"},
		`python -c 'import subprocess as s; s.run(["hermes-git", "-C", "x", "resume"])'`: {"resume"},
		`grep "hermes-git allow" README.md`:                                              nil,
	} {
		if got := Analyze(line, t.TempDir(), func(string) string { return "" }).Reach.Verbs; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
