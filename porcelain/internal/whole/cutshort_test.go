package whole

import (
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestWhoWaitsForWorkThatWasCutShort(t *testing.T) {
	for name, tt := range map[string]struct {
		change func(earlier, later *ledger.Turn)
		waits  bool
	}{
		"the session's next turn":    {func(_, _ *ledger.Turn) {}, true},
		"its sub-agent's":            {func(_, later *ledger.Turn) { later.Session = "claude/a/helper" }, true},
		"another session's":          {func(_, later *ledger.Turn) { later.Listener = "claude/b" }, false},
		"a turn before it":           {func(_, later *ledger.Turn) { later.Ended = time.Unix(0, 0) }, false},
		"what a person has named":    {func(_, later *ledger.Turn) { later.Unlimited = true }, false},
		"a sub-agent was cut short":  {func(earlier, _ *ledger.Turn) { earlier.Session = "claude/a/helper" }, false},
		"a session by hand":          {func(earlier, later *ledger.Turn) { earlier.Session, later.Listener = "cli/a", "cli/a" }, false},
		"an open turn":               {func(earlier, _ *ledger.Turn) { earlier.State = ledger.Open }, false},
		"an open turn that keeps it": {func(earlier, _ *ledger.Turn) { earlier.State, earlier.Joined = ledger.Open, []ledger.TurnID{"kept"} }, true},
	} {
		earlier := &ledger.Turn{Session: "claude/a", Listener: "claude/a", State: ledger.Unfinished, Ended: time.Unix(1, 0)}
		later := &ledger.Turn{Session: "claude/a", Listener: "claude/a", State: ledger.Finished, Ended: time.Unix(2, 0)}
		if tt.change(earlier, later); waitsForRest(later, earlier) != tt.waits {
			t.Errorf("%s: want %t", name, tt.waits)
		}
	}
}
