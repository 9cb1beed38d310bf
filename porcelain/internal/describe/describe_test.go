package describe

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestUpdate(t *testing.T) {
	story := Story{{"Add a test", "", 2}, {"Round totals", "They were a cent short.", 9}, {"Tidy", "", 9}}
	old, whole := story[:1].Body("## Why\n"), story.Body("## Why\n")
	if want := "- Add a test\n- Round totals — They were a cent short.\n- Tidy\n"; !strings.HasPrefix(whole, "## Why\n\n<!--") || !strings.Contains(whole, want) {
		t.Fatalf("got %q", whole)
	}
	for name, test := range map[string]struct {
		state       ledger.TaskState
		title, body string
		want        forge.Edit
	}{
		"a draft":            {ledger.Draft, "Add a test", old, forge.Edit{Title: "Round totals", Body: whole}},
		"a person's title":   {ledger.Draft, "Mine", old, forge.Edit{Body: whole}},
		"ready":              {ledger.InReview, "Add a test", old, forge.Edit{Body: whole}},
		"a person's request": {ledger.Draft, "Add a test", "Mine.", forge.Edit{}},
		"half a block":       {ledger.Draft, "Add a test", beginMark + "\nMine.", forge.Edit{}},
		"saved by a browser": {ledger.Draft, "Round totals", strings.ReplaceAll(whole, "\n", "\r\n"), forge.Edit{}},
	} {
		if got := story.Update(forge.PullRequest{State: test.state, Title: test.title, Body: test.body}); got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestNothingOutsideTheBlockChanges(t *testing.T) {
	text := func(words ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 0, 6), func(some []string) string { return strings.Join(some, "") })
	}
	line := text("a", "`", "/merge", " ", beginMark, endMark)
	story := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Commit {
		return Commit{Subject: line.Draw(t, "subject"), Reason: line.Draw(t, "reason")}
	}), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		before := text("words", "\r\n", " ", beginMark+"\n").Draw(t, "before") + "\n"
		after := "\r\n" + text("words", "\n", endMark).Draw(t, "after")
		first, second := Story(story.Draw(t, "first")), Story(story.Draw(t, "second"))
		if got := second.Body(before + first.Body("") + after); got != before+second.Body("")+after {
			t.Fatalf("got %q", got)
		}
	})
}

func TestALongStoryKeepsItsEnd(t *testing.T) {
	story := append(slices.Repeat(Story{{"Earlier", strings.Repeat("x", 500), 1}}, 300), Commit{Subject: "Last"})
	if body := story.Body(""); len(body) > longestBlock+200 || !strings.Contains(body, "\n- 242 earlier commits\n") || !strings.Contains(body, "- Last\n") {
		t.Errorf("got %d bytes: %.200s", len(body), body)
	}
}

func TestAsText(t *testing.T) {
	for line, want := range map[string]string{
		"Use `List<T>` for <b>": "Use `List<T>` for &lt;b>",
		"One ` and <!--":        "One ` and &lt;!--",
		"\\`<img>`":             "\\`&lt;img>`",
		"![a](b)":               "!&#91;a](b)",
	} {
		if got := asText(line); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestTemplates(t *testing.T) {
	paths := []string{"README.md", "docs/pull_request_template.md", ".github/PULL_REQUEST_TEMPLATE.md", ".gitea/pull_request_template.md", ".gitlab/merge_request_templates/Default.md"}
	for kind, want := range map[forge.Kind]string{forge.GitHub: paths[2], forge.Gitea: paths[3], forge.GitLab: paths[4]} {
		if got := PickTemplate(kind, paths); got != want {
			t.Errorf("%s: got %s", kind, got)
		}
	}
	if got := PickTemplate(forge.GitHub, paths[:1]); got != "" {
		t.Errorf("got %s", got)
	}
	for file, want := range map[string]string{"\ufeff---\r\nname: Fix\r\n---\r\n## Why\r\n": "## Why\n", "---\nA rule\n---\n": "---\nA rule\n---\n"} {
		if got := Template([]byte(file)); got != want {
			t.Errorf("%q: got %q", file, got)
		}
	}
}
