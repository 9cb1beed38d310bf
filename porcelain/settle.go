package porcelain

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// settle brings the ledger up to date with what has happened outside any turn.
// It returns the files that a running call seems to be changing.
func (w *site) settle(ctx context.Context) (l *ledger.Ledger, inFlux map[string]bool, err error) {
	inFlux = map[string]bool{}
	l, err = w.tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		for id, turn := range l.Turns {
			if turn.State != ledger.Open || claims.FindCall(l, claims.WatchID(id)) != nil {
				continue
			}
			if owner, err := w.state.Session(turn.Session); err == nil && time.Since(owner.Seen) > session.SilenceLimit {
				claims.Abandon(l, id, time.Now())
			}
		}
		var theirs []string
		for _, path := range l.Claims.Paths() {
			claim := l.Claims[path]
			if len(l.OwnersIn(claim, ledger.Open)) > 0 {
				continue
			}
			switch now, err := w.tree.ReadUnstashed(ctx, l, path, claim.After); {
			case err != nil:
				return err
			case now.Same(claim.After):
				claim.After = now
			case len(w.tree.Book(l).Writers(path, now)) > 0:
				inFlux[path] = true
			default:
				theirs = append(theirs, path)
			}
		}
		if len(theirs) > 0 {
			book := w.tree.Book(l)
			book.ReleaseToPerson(theirs)
			w.reportReleased(book)
		}
		return nil
	})
	return l, inFlux, err
}
