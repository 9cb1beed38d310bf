package message

import (
	"strings"
	"testing"
)

func TestFromReply(t *testing.T) {
	token := "ghp_" + "Zx81kQm2Lr7Tw4" + "Vb9Nc3Hd6Jf0Ps5Ya1Ue8G"
	words := strings.Repeat("word ", 14)
	for reply, want := range map[string]string{
		"Done.":                                "",
		"I would not Commit: this":             "",
		"Commit: first\nmore\nCommit: last\n!": "last",
		"Commit: first\nCommit:":               "",
		"Done.\r\n\r\ncommit:  Fix  it\r\n":    "Fix it",
		"**Commit:** Fix it":                   "Fix it",
		"- `Commit: Fix it`":                   "Fix it",
		"Commit: `Fix it`":                     "Fix it",
		"Commit: `a` calls `b`":                "`a` calls `b`",
		"Commit: __init__ is gone":             "__init__ is gone",
		"Commit: SUBJECT":                      "",
		"Commit: \x1b[31mFix\x00\u202e\tit":    "Fix it",
		"Commit: " + words + "ok":              words + "ok",
		"Commit: " + words + "long":            strings.TrimSpace(words),
		"Commit: " + strings.Repeat("語", 80):   strings.Repeat("語", 72),
		"Commit: use " + token:                 "",
		"Commit: " + words + token:             "",
	} {
		if got := FromReply(reply); got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func TestFromPrompt(t *testing.T) {
	if got := FromPrompt("\n  Add the table\r\nand more"); got != "Add the table" {
		t.Errorf("got %q", got)
	}
}

func TestApply(t *testing.T) {
	typed, strict := Style{Conventional: true}, StyleOfCommitlint("extends: ['@commitlint/config-conventional']")
	for _, tt := range []struct {
		style                Style
		subject, paths, want string
	}{
		{Style{}, "Fix it", "a.go", "Fix it"},
		{typed, "Fix it", "a.go", "chore: Fix it"},
		{strict, "Fix it.", "a.go", "chore: fix it"},
		{strict, "GitHub is slow", "a.go", "chore: GitHub is slow"},
		{typed, "feat(cart)!: go", "a.go", "feat(cart)!: go"},
		{typed, "Fix: it", "a.go", "fix: it"},
		{typed, "Note: it", "a.go", "chore: Note: it"},
		{typed, "x", "README.md docs/a.png", "docs: x"},
		{typed, "x", "a_test.go tests/notes.md web/a.spec.ts", "test: x"},
		{typed, "x", ".github/workflows/test.yml .gitlab-ci.yml", "ci: x"},
		{typed, "x", "go.mod web/package.json Makefile", "build: x"},
		{typed, "x", "README.md a_test.go", "chore: x"},
		{typed, strings.Repeat("word ", 14) + "ok", "a.go", "chore:" + strings.Repeat(" word", 13)},
	} {
		if got := tt.style.Apply(tt.subject, strings.Fields(tt.paths)); got != tt.want {
			t.Errorf("%q of %s: got %q, want %q", tt.subject, tt.paths, got, tt.want)
		}
	}
}

func TestStyleOfHistory(t *testing.T) {
	for history, want := range map[string]bool{"fix: a|feat(x): b|Start": true, "fix: a|Start": false, "parser: a|cmd: b": false} {
		if got := StyleOfHistory(strings.Split(history, "|")).Conventional; got != want {
			t.Errorf("%s: got %t", history, got)
		}
	}
}

func TestNoLineOfABodyIsTooLong(t *testing.T) {
	paths := []string{strings.Repeat("é/", 60) + "a.py", "key: " + strings.Repeat("\x01", 90)}
	text := WithTrailers(WithPaths("update", paths), []string{strings.Repeat("s", 200)}, nil)
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > 100 {
			t.Errorf("%d bytes: %s", len(line), line)
		}
	}
	if !strings.Contains(text, "é/a.py\n") {
		t.Errorf("the file's name is gone: %s", text)
	}
}
