package whole

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// SeeEnough has the files of turns that are held as too large read after all, if other work goes together with them. No other turn end pays for those.
func (t Turns) SeeEnough(ctx context.Context) error {
	if !t.Enabled {
		return nil
	}
	l, err := t.Tree.Store.Read(ctx)
	if err == nil && dependsOnUnread(l) {
		t.Tree.Store.Widen()
	}
	return err
}

func dependsOnUnread(l *ledger.Ledger) bool {
	for id, unread := range l.Turns {
		if !l.HasUnreadFiles(id) {
			continue
		}
		for _, other := range l.Turns {
			if other != unread && other.State == ledger.Finished && other.Listener == unread.Listener {
				return true
			}
		}
		for _, claim := range l.Claims {
			isAtRest := len(claim.Owners) == 1 && claim.Hold != nil && hold.Reason(claim.Hold.Reason) == hold.TooLarge
			if claim.OwnedBy(id) && !isAtRest {
				return true
			}
		}
	}
	return false
}
