package render

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
)

// line is a terminal's last line.
type line struct {
	cells  [80]byte
	cursor int
}

func (l *line) Write(data []byte) (int, error) {
	for _, b := range data {
		if b == '\b' {
			l.cursor--
		} else {
			l.cells[l.cursor], l.cursor = b, l.cursor+1
		}
	}
	return len(data), nil
}

func TestMeter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen line
		meter := NewMeter(&screen, 40)
		after := func(step porcelain.Progress, wait time.Duration, want string) {
			t.Helper()
			meter.Show(step)
			time.Sleep(wait)
			synctest.Wait()
			if got := strings.TrimRight(string(screen.cells[:]), " \x00"); got != want {
				t.Errorf("the line is %q, want %q", got, want)
			}
		}
		after(porcelain.Progress{Doing: "committing"}, meterDelay-1, "")
		after(porcelain.Progress{}, time.Minute, "")

		after(porcelain.Progress{Doing: "scanning", TotalFiles: 300}, meterDelay, "scanning: 0/300 files, 0 MB")
		after(porcelain.Progress{Doing: "scanning", Files: 12, TotalFiles: 300, Bytes: 45 << 20}, meterInterval, "scanning: 12/300 files, 45 MB")
		after(porcelain.Progress{Doing: "fetching \x1b" + strings.Repeat("x", 99)}, meterInterval, "fetching ?"+strings.Repeat("x", 29))
		after(porcelain.Progress{}, 0, "")

		_, _ = screen.Write([]byte("Username: "))
		after(porcelain.Progress{Doing: "pushing"}, meterDelay, "Username: pushing...")
		after(porcelain.Progress{}, 0, "Username:")
	})
}
