package porcelain

import (
	"context"
	"maps"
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
			isIts := func(turn *ledger.Turn) bool { return turn.Listener == session.Key || turn.Session == session.Key }
			return err != nil || slices.ContainsFunc(slices.Collect(maps.Values(l.Turns)), isIts)
		})
	})
}
