package render

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
)

const (
	// A step that is over sooner is never shown.
	meterDelay    = 500 * time.Millisecond
	meterInterval = 100 * time.Millisecond
)

// Meter shows a slow step on a terminal, and leaves no trace of it.
//
// It writes from the cursor on and backs up again, and only when there is news.
// A carriage return would wipe out a prompt for a password that git has left there.
type Meter struct {
	out     io.Writer
	columns int

	mu    sync.Mutex
	step  porcelain.Progress
	due   *time.Timer
	shown int // columns, from the cursor on
}

// NewMeter returns a Meter for a terminal of that width.
func NewMeter(out io.Writer, columns int) *Meter { return &Meter{out: out, columns: columns} }

// Show is for porcelain.Options.Progress.
func (m *Meter) Show(step porcelain.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch m.step = step; {
	case step == porcelain.Progress{}:
		if m.due != nil {
			m.due.Stop()
		}
		m.draw()
	case m.due != nil: // The drawing that is due will show this step.
	case m.shown == 0:
		m.due = time.AfterFunc(meterDelay, m.lockAndDraw)
	default:
		m.due = time.AfterFunc(meterInterval, m.lockAndDraw)
	}
}

func (m *Meter) lockAndDraw() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.draw()
}

func (m *Meter) draw() {
	text := meterText(m.step)
	text = text[:min(len(text), m.columns-1)] // A backspace cannot undo a wrap.
	if covered := max(m.shown, len(text)); covered > 0 {
		fmt.Fprintf(m.out, "%-*s%s", covered, text, strings.Repeat("\b", covered))
	}
	m.due, m.shown = nil, len(text)
}

// meterText is ASCII, so that each byte takes one column.
func meterText(step porcelain.Progress) string {
	doing := strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, step.Doing)
	switch {
	case doing == "":
		return ""
	case step.TotalFiles == 0:
		return doing + "..."
	}
	return fmt.Sprintf("%s: %d/%d files, %d MB", doing, step.Files, step.TotalFiles, step.Bytes>>20)
}
