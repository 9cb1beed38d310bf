package porcelain

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestAnHourOfSilenceLeavesATurnUnfinished(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	for silence, want := range map[time.Duration]int{59 * time.Minute: 0, 61 * time.Minute: 1} {
		session := &ledger.Session{}
		advance(session, Event{Kind: TurnStart}, start)
		if s := advance(session, Event{Kind: BeforeTool}, start.Add(silence)); len(s.abandoned) != want || !s.turn.Open {
			t.Errorf("after %s: %+v", silence, s)
		}
	}
}

func TestACallStopsRunningAfterTenMinutes(t *testing.T) {
	for age, want := range map[time.Duration]bool{9 * time.Minute: true, 11 * time.Minute: false} {
		if running(&ledger.Call{Kind: ledger.ShellCall, Started: time.Now().Add(-age)}) != want {
			t.Errorf("after %s: got %t", age, !want)
		}
	}
}

func TestFollowShell(t *testing.T) {
	var shell ledger.Shell
	call := func(dir, end string) string {
		return followShell(&shell, Event{Kind: AfterTool, Dir: "/top", DirIsOrigin: true, Tool: Tool{MovesShell: true, Dir: dir, EndDir: end}})
	}
	got := []string{call("", "/top/docs"), call("/other", ""), call("sub", ""), call("", "")}
	if want := []string{"/top", "/other", "/other/sub", "/top/docs"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWithTrailers(t *testing.T) {
	for message, want := range map[string]string{
		"fix: it":                "fix: it\n\nAgent-Session: a/b\n",
		"Fix it\n\nBecause.":     "Fix it\n\nBecause.\n\nAgent-Session: a/b\n",
		"Fix it\n\nAcked-by: ci": "Fix it\n\nAcked-by: ci\nAgent-Session: a/b\n",
	} {
		if got := withTrailers(message, []string{"a/b"}); got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestImperativeSubjectFits(t *testing.T) {
	added := git.Change{Path: "sub/" + strings.Repeat("n", 40), New: git.Entry{Mode: git.Regular}}
	if got := imperativeSubject([]git.Change{added, added}); got != "Add 2 files" {
		t.Errorf("got %q", got)
	}
}

func TestMassDeletion(t *testing.T) {
	for _, tt := range []struct {
		deleted, tracked int
		want             bool
	}{{20, 20, false}, {21, 42, false}, {21, 41, true}} {
		if _, got := massDeletion(make([]git.Change, tt.deleted), tt.tracked); got != tt.want {
			t.Errorf("%+v: got %t", tt, got)
		}
	}
}

func TestCompareLink(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:team/shop.git":                        "https://github.com/team/shop/compare/main...fix/a",
		"https://name:" + "word@gitlab.example.com/team/shop": "https://gitlab.example.com/team/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2Fa",
		"/srv/git/shop.git":                                   "",
	} {
		if got := compareLink(remote, "main", "fix/a"); got != want {
			t.Errorf("%s: got %s", remote, got)
		}
	}
}

func TestExcerptIsOneShortQuotedLine(t *testing.T) {
	got := excerpt("\x1b[31mfirst\x1b[m \"said\"\r\n\x07", strings.Repeat("and more ", 200), "last")
	if !strings.HasPrefix(got, `"first 'said' and`) || !strings.HasSuffix(got, `more last"`) || len(got) > maxExcerpt+10 {
		t.Errorf("got %q", got)
	}
}
