package whole

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Destructive returns the hold for work of the turns, if an agent has destroyed someone's uncommitted lines in one that nobody has kept.
func (t Turns) Destructive(ctx context.Context, l *ledger.Ledger, turns []ledger.TurnID) *hold.Hold {
	for _, id := range turns {
		turn := l.Turns[id]
		for _, record := range turn.Records() {
			if !session.IsAgents(turn) || slices.Contains(turn.Kept, record) {
				continue
			}
			// A timeline that cannot be read is reported where it is written, and must not stop every turn.
			losses, _ := t.Timeline.Destroyed(ctx, record)
			if h := hold.ByLosses(record, losses.Mistaken()); h != nil {
				return h
			}
		}
	}
	return nil
}
