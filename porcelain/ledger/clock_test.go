package ledger

import (
	"os"
	"testing"
	"time"
)

func TestStoredTimesKeepTheirAgesWhenTheClockIsSet(t *testing.T) {
	now := currentEpoch()
	if now.Boot == "" {
		t.Skip("this machine does not name its boots")
	}
	for name, c := range map[string]struct {
		boot string
		// ahead is how far the clock was ahead of today's when the ledger was written.
		ahead, wantAge time.Duration
	}{
		"not set":                     {now.Boot, 0, 0},
		"set back":                    {now.Boot, time.Hour, 0},
		"set forward":                 {now.Boot, -time.Hour, 0},
		"set back by a restart":       {"another", time.Hour, 0},
		"an hour with the power off":  {"another", -time.Hour, time.Hour},
		"written by an older release": {"", -time.Hour, time.Hour},
	} {
		store, then := NewStore(t.TempDir()), time.Now().Add(c.ahead)
		_, err := store.Update(t.Context(), func(l *Ledger) error {
			l.Epoch = epoch{c.boot, now.Booted + c.ahead.Milliseconds()}
			l.Turns["t"] = &Turn{ID: "t", Started: then}
			l.Calls = []*Call{{Turn: "t", Started: then}}
			return nil
		})
		if err != nil || os.Chtimes(store.file(), then, then) != nil {
			t.Fatal(err)
		}
		// The second round finds the times moved already.
		for range 2 {
			l, err := store.Update(t.Context(), func(*Ledger) error { return nil })
			if err != nil {
				t.Fatal(err)
			}
			for _, at := range []time.Time{l.Turns["t"].Started, l.Calls[0].Started} {
				if age := time.Since(at).Round(time.Hour); age != c.wantAge || !l.Turns["t"].Ended.IsZero() {
					t.Errorf("%s: the age is %v, not %v, and the turn is %+v", name, age, c.wantAge, l.Turns["t"])
				}
			}
		}
	}
}
