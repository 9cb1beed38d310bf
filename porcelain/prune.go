package porcelain

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Prune forgets sessions that have been silent for a week and have nothing queued.
func (e *Engine) Prune(ctx context.Context) {
	e.state.Prune(func(session *ledger.Session) bool {
		j := e.tidyingJob("/")
		j.session.Session = session
		return slices.ContainsFunc(j.visited(), func(w *worktreeJob) bool {
			l, err := w.tree.Store.Read(ctx)
			if err != nil {
				return true
			}
			for _, turn := range l.Turns {
				if turn.Listener == session.Key || turn.Session == session.Key {
					return true
				}
			}
			return false
		})
	})
}
