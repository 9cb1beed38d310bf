package porcelain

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

func (e *Engine) progress(step Progress) {
	if e.opts.Progress != nil {
		e.opts.Progress(step)
	}
}

// slowStep reports a step that waits for a remote or for the user's programs, and gives it a time limit.
func (e *Engine) slowStep(ctx context.Context, limit time.Duration, doing string) (limited context.Context, end func()) {
	limited, cancel := context.WithTimeout(ctx, limit)
	e.progress(Progress{Doing: doing})
	return limited, func() { cancel(); e.progress(Progress{}) }
}

// byteCounter reports what is written to it as the progress of a step.
type byteCounter struct {
	engine *Engine
	step   *Progress
}

func (c byteCounter) Write(data []byte) (int, error) {
	c.step.Bytes += int64(len(data))
	c.engine.progress(*c.step)
	return len(data), nil
}
