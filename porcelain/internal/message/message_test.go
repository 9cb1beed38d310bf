package message

import (
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

func TestWithTrailers(t *testing.T) {
	for message, want := range map[string]string{
		"fix: it":                "fix: it\n\nAgent-Session: a/b\n",
		"Fix it\n\nBecause.":     "Fix it\n\nBecause.\n\nAgent-Session: a/b\n",
		"Fix it\n\nAcked-by: ci": "Fix it\n\nAcked-by: ci\nAgent-Session: a/b\n",
	} {
		if got := WithTrailers(message, []string{"a/b"}, []string{"k3f9"}); got != want+"Agent-Turn: k3f9\n" {
			t.Errorf("got %q", got)
		}
	}
}

func TestImperativeSubjectFits(t *testing.T) {
	added := git.Change{Path: "sub/" + strings.Repeat("n", 40), New: git.Entry{Mode: git.Regular}}
	if got := Imperative([]git.Change{added, added}); got != "Add 2 files" {
		t.Errorf("got %q", got)
	}
}
