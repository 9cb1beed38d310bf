package timeline

import (
	"strings"
	"testing"
)

func TestWeave(t *testing.T) {
	// Each letter is a line.
	text := func(letters string) (lines []byte) {
		for letter := range strings.SplitSeq(letters, "") {
			lines = append(lines, letter+"\n"...)
		}
		return lines
	}
	const clash = "!"
	for _, c := range []struct{ onto, from, to, want string }{
		{"aTPb", "aTb", "ab", "aPb"},
		{"aPTb", "aTb", "aob", "aPob"},
		{"aTPb", "aTb", "aob", "aoPb"},
		{"TPU", "TU", "", "P"},
		{"aUb", "aTUb", "ab", "ab"},
		{"P", "", "", "P"},
		{"PabcdefghijTQk", "abcdefghijTk", "abcdefghijk", "PabcdefghijQk"},
		{"aPb", "aTb", "aob", clash},
		{"aPb", "aTb", "ab", clash},
		{"aob", "ab", "aob", clash},
	} {
		got, ok := weave(text(c.onto), text(c.from), text(c.to))
		if ok == (c.want == clash) || ok && string(got) != string(text(c.want)) {
			t.Errorf("%+v: got %q, %v", c, got, ok)
		}
	}
}
