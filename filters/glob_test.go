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

func TestMatchLikeIgnore(t *testing.T) {
	for _, tt := range []struct {
		globs, file string
		want        bool
	}{
		{"drafts", "drafts/a.md", true},
		{"drafts", "docs/Drafts/old/a.md", true},
		{"drafts", "drafts.md", false},
		{"drafts/", "drafts", false},
		{"/drafts", "docs/drafts/a.md", false},
		{"docs/drafts", "docs/drafts/a.md", true},
		{"docs/drafts", "site/docs/drafts/a.md", false},
		{"docs/*", "docs/deep/a.md", true},
		{"*.md !README.md", "docs/README.md", false},
		{"drafts !keep.md", "drafts/keep.md", true},
		{"drafts/** !keep.md", "drafts/keep.md", false},
	} {
		if got := MatchLikeIgnore(strings.Fields(tt.globs), tt.file); got != tt.want {
			t.Errorf("%s, %s: got %t", tt.globs, tt.file, got)
		}
	}
}
