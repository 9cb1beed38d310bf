package message

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestReasonFromReply(t *testing.T) {
	token := "ghp_" + "Zx81kQm2Lr7Tw4" + "Vb9Nc3Hd6Jf0Ps5Ya1Ue8G"
	for reply, want := range map[string]string{
		"Commit: a\nWhy: It was slow.":                    "It was slow.",
		"**Commit:** a\r\n\r\n**why:** It \x1b[1mwas\r\n": "It was",
		"Why: first\n\nCommit: a":                         "first",
		"Why: of the answer\nMore.\nCommit: a":            "",
		"Why: with no subject":                            "",
		"Commit: a\nWhy: old\nOr rather:\nCommit: b":      "",
		"Commit: a\nWhy: REASON":                          "",
		"Commit: a\nWhy: " + strings.Repeat("語", 600):     strings.Repeat("語", 500),

		"Commit: a\nWhy: " + strings.Repeat("word ", 98) + token: "",
	} {
		if got := ReasonFromReply(reply); got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func TestReasonIn(t *testing.T) {
	paths := []string{"a: b.txt", "src/c.go"}
	for message, want := range map[string]string{
		"Fix it\n": "",
		WithTrailers("Fix it", []string{"s"}, nil):                             "",
		WithTrailers(WithPaths("Fix it", paths), []string{"s"}, nil):           "",
		WithTrailers(WithReason("Fix it", "It was slow."), []string{"s"}, nil): "It was slow.",
		"Fix it\n\nWhy: It was slow.\n":                                        "It was slow.",
		"Fix it\r\n\r\nIt was\r\nslow.\r\n\r\nMore.":                           "It was slow.",
	} {
		if got := ReasonIn(message, paths); got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestAReasonStaysText(t *testing.T) {
	words := []string{"a", "cent", "語語語", "Agent-Turn:", "Signed-off-by:", "---", strings.Repeat("x", 120)}
	rapid.Check(t, func(t *rapid.T) {
		reason := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 40).Draw(t, "words"), " ")
		body := strings.Split(WithReason("Fix it", reason), "\n")[2:]
		if slices.ContainsFunc(body, func(line string) bool { return line == "" || passesForMore(line) || len([]rune(line)) > maxLine }) {
			t.Fatalf("got %q", body)
		}
		if bare := strings.NewReplacer(" ", "", `"`, ""); bare.Replace(strings.Join(body, "")) != bare.Replace(reason) {
			t.Fatalf("lost some of it: %q", body)
		}
	})
}
