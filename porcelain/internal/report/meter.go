package report

import (
	"context"
	"time"
)

// Progress is a step that may be slow, and is under way. The zero value says that it has ended.
type Progress struct {
	// Doing is for a person: "fetching origin/main".
	Doing string
	// A scan counts the files that it has read, and their bytes.
	Files, TotalFiles int
	Bytes             int64
}

// Meter hears of progress. A nil Meter is nobody.
type Meter func(Progress)

// Show reports a step.
func (m Meter) Show(step Progress) {
	if m != nil {
		m(step)
	}
}

// Step reports a step that waits for a remote or for the user's programs, and gives it a time limit.
func (m Meter) Step(ctx context.Context, limit time.Duration, doing string) (limited context.Context, end func()) {
	limited, cancel := context.WithTimeout(ctx, limit)
	m.Show(Progress{Doing: doing})
	return limited, func() { cancel(); m.Show(Progress{}) }
}
