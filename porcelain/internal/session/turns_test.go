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

func TestWhatASessionSaysOfItsTurn(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	for name, tt := range map[string]struct {
		then  EventKind
		after time.Duration
		state ledger.TurnState
		over  bool
	}{
		"at work":     {BeforeTool, time.Minute, ledger.Open, false},
		"silent":      {BeforeTool, 61 * time.Minute, ledger.Unfinished, true},
		"finished":    {TurnFinished, 0, ledger.Finished, false},
		"cut short":   {TurnCutShort, 0, ledger.Unfinished, false},
		"a new one":   {TurnStart, 0, ledger.Unfinished, false},
		"session end": {SessionEnd, 0, ledger.Unfinished, true},
	} {
		session := &ledger.Session{}
		id := Advance(session, Event{Kind: TurnStart}, start).Turn.ID
		Advance(session, Event{Kind: tt.then}, start)
		if got := status(session, session, id, start.Add(tt.after)); got.State != tt.state || got.Over != tt.over {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
