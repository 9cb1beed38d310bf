package phrase

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

func TestExcerptIsOneShortQuotedLine(t *testing.T) {
	got := Excerpt("\x1b[31mfirst\x1b[m \"said\"\r\n\x07", strings.Repeat("and more ", 200), "last")
	if !strings.HasPrefix(got, `"first 'said' and`) || !strings.HasSuffix(got, `more last"`) || len(got) > maxExcerpt+10 {
		t.Errorf("got %q", got)
	}
}

func TestWording(t *testing.T) {
	hints := Hints{Top: "/my shop", Program: "/opt/hermes-git"}
	for got, want := range map[string]string{
		List(strings.Fields("a b c d e f g")):                      "a, b, c, d, e and 2 more",
		List([]string{"a\x1b[2J"}):                                 `"a\x1b[2J"`,
		Files([]string{"docs/a.md"}):                               "a.md",
		Files([]string{"a", "b"}):                                  "2 files",
		Count(1, "commit"):                                         "1 commit",
		Uncommitted([]string{"a"}):                                 "a is uncommitted",
		Uncommitted([]string{"a", "b"}):                            "a, b are uncommitted",
		PathArguments([]string{"-n", "$(x)"}):                      "./-n '$(x)'",
		hints.Command("flush"):                                     "cd '/my shop' && /opt/hermes-git flush",
		Harmless("\x1b[1mone\x1b[m\ntwo\bthree\n"):                 "one\ntwo three",
		ErrorText(&git.Error{Command: "git push", TimedOut: true}): "git push timed out",
		ErrorText(errors.New("no\nluck")):                          `"no luck"`,
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheLinesThatSayWhatFailedSurvive(t *testing.T) {
	for filler, failure := range map[string]string{
		"check yaml...........Passed\n":      "a.py:1: SyntaxError: invalid syntax",
		"[COMPLETED] prettier --write\n":     "✖ subject may not be empty",
		"compiling one more module\n":        "src/a.ts(3,1): TS2304",
		"ok  \texample.com/shop/cart 0.1s\n": "the totals differ",
	} {
		if got := OneLine(strings.Repeat(filler, 40) + failure + "\n" + strings.Repeat(filler, 40)); got != failure {
			t.Errorf("got %q, want %q", got, failure)
		}
	}
}

func TestAProblemKeepsItsCauseAndRemedy(t *testing.T) {
	problem := Problemf("cannot read: %w", fs.ErrNotExist).Hint("make it")
	wrapped := fmt.Errorf("in shop: %w", problem)
	what, remedy := CutHint(wrapped.Error())
	if !errors.Is(wrapped, fs.ErrNotExist) || ProblemOf(wrapped) != problem || what != "in shop: cannot read: file does not exist" || remedy != "make it" {
		t.Errorf("got %q", wrapped)
	}
	if plain := ProblemOf(fs.ErrClosed); plain.Error() != fs.ErrClosed.Error() {
		t.Errorf("got %q", plain)
	}
}
