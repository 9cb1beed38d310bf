package pull

import (
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestDue(t *testing.T) {
	recent, old := Clock{1, time.Second, time.Minute}, Clock{1, time.Hour, time.Minute}
	for name, c := range map[string]struct {
		visit ledger.Visit
		now   Clock
		want  Need
	}{
		"a session's first, however recent another's": {ledger.Visit{}, recent, Fetch},
		"a failed fetch, in its turn":                 {ledger.Visit{NextTry: 2}, old, Nothing},
		"a failed fetch, in the next":                 {ledger.Visit{NextTry: 1}, recent, Fetch},
		"a later turn, soon after":                    {ledger.Visit{Fetched: true, NextTry: 1}, recent, Nothing},
		"a later turn":                                {ledger.Visit{Fetched: true, NextTry: 1}, old, Fetch},
		"a clock set back":                            {ledger.Visit{Fetched: true}, Clock{1, -time.Hour, time.Minute}, Fetch},
		"a long turn fetches once":                    {ledger.Visit{Fetched: true, NextTry: 2}, old, Nothing},
		"the worker has fetched":                      {ledger.Visit{Fetched: true, NextTry: 2, Arrived: true}, old, Move},
		"left behind in this turn":                    {ledger.Visit{Fetched: true, NextTry: 2, Behind: true}, recent, Nothing},
		"left behind in the last":                     {ledger.Visit{Fetched: true, NextTry: 1, Behind: true}, recent, Move},
	} {
		if got := Due(c.visit, c.now); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
