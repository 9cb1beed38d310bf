package filters

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheShortCutOfMatchAnyChangesNoAnswer(t *testing.T) {
	join := func(t *rapid.T, label string, pieces ...string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, label), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		glob := join(t, "glob", "a", "B", ".", "./", "/", "*", "**/", "?", "[ab]", "{a,b}", `\a`)
		for range 20 {
			if file := join(t, "file", "a", "b", "A", ".a", "a/", "b/"); MatchAny([]string{glob}, file) != Match(glob, file) {
				t.Fatalf("%q and %q: Match says %t", glob, file, Match(glob, file))
			}
		}
	})
}
