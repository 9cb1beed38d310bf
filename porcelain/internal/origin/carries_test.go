package origin

import (
	"strings"
	"testing"
)

func TestCarries(t *testing.T) {
	diff := func(old, now string) Diff {
		lines := func(words string) Lines { return LinesOf([]byte(strings.ReplaceAll(words, ",", "\r\n"))) }
		return Diff{lines(old), lines(now)}
	}
	draft := diff("base", "base,first draft,second draft,third draft")
	for name, tt := range map[string]struct {
		turns, persons Diff
		byGit, want    bool
	}{
		"the same change":               {draft, draft, false, true},
		"merged with others":            {diff("newer", "newer,first draft,second draft,third draft,own"), draft, false, true},
		"with one line edited":          {diff("base", "base,first draft,second draft,third line"), draft, false, true},
		"indented anew":                 {diff("base", "base,  first draft,  second draft"), draft, false, true},
		"one line in common":            {diff("base", "base,first draft,own"), draft, true, false},
		"lines that were there already": {diff("base,first draft,second draft,third draft", "first draft,second draft,third draft"), draft, true, false},
		"a brace, by a script":          {diff("base", "base,}"), diff("base", "base,}"), false, false},
		"a brace, by git":               {diff("base", "base,}"), diff("base", "base,}"), true, true},
		"a deletion, by git":            {diff("keep,drop,more", "keep,more"), diff("keep,drop", "keep"), true, true},
		"a deletion, by a script":       {diff("keep,drop,more", "keep,more"), diff("keep,drop", "keep"), false, false},
		"another deletion":              {diff("keep,drop,more", "keep,drop"), diff("keep,drop", "keep"), true, false},
	} {
		if got := Carries(tt.turns, tt.persons, tt.byGit); got != tt.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
