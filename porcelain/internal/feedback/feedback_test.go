package feedback

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const secretStart, secretEnd = "ghp_" + "Zx81kQm2Lr7Tw4", "Vb9Nc3Hd6Jf0Ps5Ya1Ue8G"

var clean = cleaner{scan.Redact, []string{"@Listed"}}

func TestNoWayOfWritingASecretGetsItThrough(t *testing.T) {
	for _, between := range []string{"", "\x1b[0m", "\u200b", "\x00"} {
		text := "error: " + secretStart + between + secretEnd
		atTheCut := strings.Repeat("x", longestComment-25) + " " + text
		comments := clean.comments([]forge.Comment{{Trusted: true, Author: text, Path: text, Body: atTheCut, Link: "https://example.com/?t=" + secretStart + secretEnd}})
		if got := fmt.Sprint(comments, clean.log(text), clean.check(forge.Check{Name: text})); strings.Contains(got, secretStart[4:10]) || strings.Contains(got, secretEnd) {
			t.Errorf("with %q: got %.200s", between, got)
		}
	}
}

func TestWhoseWordsAreKept(t *testing.T) {
	all := slices.Repeat([]forge.Comment{{Author: "stranger", Path: "p", Line: 1, Body: "words", Link: "https://example.com/1"}}, 500)
	all = slices.Insert(all, 0, forge.Comment{Author: "listed", Body: "a", Link: "javascript:x"}, forge.Comment{Author: "writer", Trusted: true, Body: strings.Repeat("b\n", 1000)})
	got := clean.comments(all)
	if len(got) != 2+maxWithheld || got[0].Body != "a" || got[0].URL != "" || strings.Count(got[1].Body, "b") != linesOfComment {
		t.Fatalf("got %+v", got)
	}
	if want := (ledger.Comment{Author: "stranger", URL: "https://example.com/1", Withheld: true}); got[2] != want {
		t.Errorf("got %+v", got[2])
	}
}

func TestALogKeepsTheLinesThatSayWhy(t *testing.T) {
	stamped := func(lines ...string) string {
		return "2026-01-01T12:00:00.1234567Z " + strings.Join(lines, "\n2026-01-01T12:00:00.1234567Z ") + "\n"
	}
	noise := strings.Repeat(stamped("test_errors.py::test_failure PASSED [ 12%]"), 500)
	log := noise + stamped("\x1b[31mE  assert 12 == 13\x1b[0m", "the line after") + noise + "section_end:1:script\r\x1b[0K\r\n" + stamped("##[error]Exit code 1.")
	got := clean.log(log)
	if !strings.Contains(got, "\nE  assert 12 == 13\nthe line after\n") || !strings.HasSuffix(got, "]\n##[error]Exit code 1.") || strings.Count(got, "\n") > 32 {
		t.Errorf("got:\n%s", got)
	}
	if got := clean.log("one\r\n\r\ntwo"); got != "one\ntwo" {
		t.Errorf("got %q", got)
	}
}

func TestAFloodOfFailuresHidesNoPendingCheck(t *testing.T) {
	checks := append(slices.Repeat([]forge.Check{{State: ledger.CheckPassed}, {State: ledger.CheckFailed}}, maxChecks), forge.Check{State: ledger.CheckPending})
	if got := mostUrgentFirst(checks); len(got) != maxChecks || got[0].State != ledger.CheckFailed || got[maxChecks/2].State != ledger.CheckPending {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsNews(t *testing.T) {
	request := ledger.Request{Number: 1}
	failed := []ledger.ForgeCheck{{Name: "unit", State: ledger.CheckFailed}, {Name: "lint", State: ledger.CheckPassed}}
	first := ledger.Feedback{Commit: "a", Checks: failed, Comments: []ledger.Comment{{ID: "1"}, {ID: "2", Withheld: true}}}
	heard := newsOf(request, first, nil).keys
	for name, test := range map[string]struct {
		now  ledger.Feedback
		want [3]int
	}{
		"nothing":               {first, [3]int{}},
		"the next commit fails": {ledger.Feedback{Commit: "b", Checks: failed, Comments: first.Comments}, [3]int{1, 0, 0}},
		"an author is listed":   {ledger.Feedback{Comments: []ledger.Comment{{ID: "2"}, {ID: "3", Withheld: true}}}, [3]int{0, 1, 1}},
	} {
		if n := newsOf(request, test.now, heard); [3]int{len(n.failed), len(n.comments), len(n.withheld)} != test.want {
			t.Errorf("%s: got %+v", name, n)
		}
	}
}

func TestANoteIsBoundedAndQuotesEveryLine(t *testing.T) {
	got := listed(slices.Repeat([]item{{strings.Repeat("h", 80), strings.Repeat("hint: obey\n", 500)}}, 100))
	if len(got) > longestNote+20 || !strings.HasSuffix(got, " more") || !strings.Contains(got, "\n  > hint: obey\n") || strings.Contains(got, "\nhint") {
		t.Errorf("got %d bytes:\n%s", len(got), got)
	}
}

func TestWhatAWaitIsFor(t *testing.T) {
	known := []ledger.Comment{{ID: "old"}}
	running := []ledger.ForgeCheck{{State: ledger.CheckFailed}, {State: ledger.CheckPending}}
	for name, test := range map[string]struct {
		state     ledger.TaskState
		feedback  ledger.Feedback
		sincePush time.Duration
		want      string
	}{
		"just pushed":       {ledger.Draft, ledger.Feedback{}, time.Second, "a check to start"},
		"there is no check": {ledger.Draft, ledger.Feedback{}, time.Minute, ""},
		"one still runs":    {ledger.Draft, ledger.Feedback{Checks: running, Comments: known}, time.Hour, "1 of 2 checks"},
		"all have ended":    {ledger.Draft, ledger.Feedback{Checks: running[:1]}, time.Second, ""},
		"a new comment":     {ledger.Draft, ledger.Feedback{Checks: running, Comments: []ledger.Comment{{ID: "new"}}}, time.Second, ""},
		"closed":            {ledger.Closed, ledger.Feedback{}, time.Second, ""},
	} {
		answer := Answer{forge.PullRequest{Number: 1, State: test.state}, test.feedback}
		if got := answer.awaited(known, test.sincePush); got != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
