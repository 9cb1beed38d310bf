package porcelain

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// pullOnce pulls if the session has not yet. At the start of a turn it also
// retries a fast-forward that is still owed. Otherwise it starts no git.
func (w *site) pullOnce(ctx context.Context, turnStart bool) error {
	owed := func() (ledger.Visit, bool) {
		var visit ledger.Visit
		if known := w.session.Worktrees[w.tree.Repo.Top]; known != nil {
			visit = *known
		}
		return visit, w.session.TurnsEnded >= visit.NextTry && (!visit.Fetched || visit.Behind && turnStart)
	}
	if _, due := owed(); !due {
		return nil
	}
	if err := w.session.WorkIn(ctx, w.tree.Repo.Top); err != nil || ctx.Err() != nil {
		return err
	}
	// A call by hand may wait for a push, and tool calls must not queue up behind it.
	if !w.interactive {
		unlock, err := w.tree.Store.LockPull(ctx)
		if err != nil {
			return unlessLocked(err)
		}
		defer unlock()
	}
	// A parallel call of this session may have pulled while we waited.
	if err := w.session.Change(ctx, func(*ledger.Session) {}); err != nil {
		return err
	}
	visit, due := owed()
	if !due {
		return nil
	}
	err := w.withRepoLock(ctx, w.interactive, func(w *lockedSite) error { return w.puller().Pull(ctx, &visit) })
	if errors.Is(err, ledger.ErrLocked) {
		return nil // A tool call never waits for a push. The next one tries again.
	}
	visit.NextTry = w.session.TurnsEnded + 1
	return errors.Join(err, w.session.Change(ctx, func(session *ledger.Session) { *session.Visit(w.tree.Repo.Top) = visit }))
}
