package when

import (
	"testing"
	"time"
)

var now = time.Date(2026, 12, 26, 9, 30, 0, 0, time.UTC)

func TestParse(t *testing.T) {
	ages := map[string]time.Duration{
		"90m": 90 * time.Minute, "1h30m": 90 * time.Minute, "2 Hours ago": 2 * time.Hour, "2.days.ago": 2 * day, "3d": 3 * day, "5 mins": 5 * time.Minute,
		"1 month": 30 * day, "yesterday": day, "today": 570 * time.Minute, "2026-12-25 09:30": day, "2026-12-26T10:00:00+01:00": 30 * time.Minute,
	}
	for text, want := range ages {
		if got, err := Parse(text, now); err != nil || now.Sub(got) != want {
			t.Errorf("%q: got %v and %v, want an age of %v", text, got, err, want)
		}
	}
	for _, text := range []string{"soon", "3", "-2h", "2 fortnights", "2026-13-01"} {
		if got, err := Parse(text, now); err == nil {
			t.Errorf("%q: got %v, want an error", text, got)
		}
	}
}

func TestAgo(t *testing.T) {
	for age, want := range map[time.Duration]string{-time.Hour: "0 seconds ago", time.Second: "1 second ago", 100 * time.Second: "2 minutes ago", 30 * time.Hour: "30 hours ago", 20 * day: "3 weeks ago"} {
		if got := Ago(now.Add(-age), now); got != want {
			t.Errorf("%v: got %q, want %q", age, got, want)
		}
	}
}
