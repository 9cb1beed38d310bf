package session

import (
	"slices"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestAnHourOfSilenceLeavesATurnUnfinished(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	for silence, want := range map[time.Duration]int{59 * time.Minute: 0, 61 * time.Minute: 1} {
		session := &ledger.Session{}
		Advance(session, Event{Kind: TurnStart}, start)
		if s := Advance(session, Event{Kind: BeforeTool}, start.Add(silence)); len(s.Abandoned) != want || !s.Turn.Open {
			t.Errorf("after %s: %+v", silence, s)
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
