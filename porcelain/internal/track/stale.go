package track

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// DropStaleClaims brings the ledger up to date with what has happened outside any turn.
// It also returns the claimed files that a running call seems to be changing.
func (t *Tracker) DropStaleClaims(ctx context.Context) (l *ledger.Ledger, beingWritten map[string]bool, err error) {
	beingWritten = map[string]bool{}
	l, err = t.update(ctx, func(b *claims.Book) error {
		t.abandonSilentTurns(b)
		var theirs []string
		for _, path := range b.Claims.Paths() {
			claim := b.Claims[path]
			if len(b.OwnersIn(claim, ledger.Open)) > 0 {
				continue
			}
			switch now, err := t.Tree.ReadUnstashed(ctx, b.Ledger, path, claim.After); {
			case err != nil:
				return err
			case now.Same(claim.After):
				claim.After = now
			case len(b.Writers(path, now)) > 0:
				beingWritten[path] = true
			default:
				theirs = append(theirs, path)
			}
		}
		if len(theirs) > 0 {
			b.ReleaseToPerson(theirs)
		}
		return nil
	})
	return l, beingWritten, err
}

func (t *Tracker) abandonSilentTurns(b *claims.Book) {
	for id, turn := range b.Turns {
		if turn.State != ledger.Open || claims.FindCall(b.Ledger, claims.WatchID(id)) != nil {
			continue
		}
		if owner, err := t.Session.State.Session(turn.Session); err == nil && b.Now.Sub(owner.Seen) > session.SilenceLimit {
			claims.Abandon(b.Ledger, id, b.Now)
		}
	}
}
