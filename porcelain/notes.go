package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Log adds a line to the log, without any credentials or control characters in it.
func (e *Engine) Log(text string) { e.state.Log(ledger.Entry{Text: phrase.OneLine(text)}) }

// ReadLog returns a reader at the start of the log.
func (e *Engine) ReadLog() *ledger.LogReader { return e.state.ReadLog() }

// TakeNotes returns the notes that wait in a session for each of the readers. Each gets a note once.
func (e *Engine) TakeNotes(ctx context.Context, key ledger.SessionKey, readers Readers) (person, model string, err error) {
	return report.TakeNotes(ctx, e.state, key, readers)
}
