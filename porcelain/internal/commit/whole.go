package commit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// widen gives a batch all the work that must land with its turn's.
func (c *Committer) widen(ctx context.Context, b *batch) (err error) {
	if b.turn == nil {
		return nil
	}
	b.together, err = c.Whole.Together(ctx, b.ledger, b.turn.ID)
	if len(b.together.Queue) == 0 {
		return err
	}
	b.items = nil
	mended := b.together.Mended()
	var turns []*ledger.Turn
	for _, path := range b.ledger.Claims.Paths() {
		claim := b.ledger.Claims[path]
		if turn := claims.CommittingTurn(b.ledger, claim); turn != nil && b.together.Queue[turn.ID] != nil {
			b.items, turns = append(b.items, &item{path: path, claim: claim}), lists.AppendNew(turns, turn)
			if mended {
				claim.Refused = ""
			}
		}
	}
	if len(turns) > 0 {
		c.tried = append(c.tried, claims.TurnIDs(turns)...)
		b.turn = asOne(turns)
	}
	return nil
}

// asOne is the newest of the turns, with the newest message. The limits on its size hold unless they are lifted for all.
func asOne(turns []*ledger.Turn) *ledger.Turn {
	slices.SortFunc(turns, func(a, b *ledger.Turn) int { return b.Ended.Compare(a.Ended) })
	one := *turns[0]
	for _, turn := range turns {
		one.Message, one.Unlimited = cmp.Or(one.Message, turn.Message), one.Unlimited && turn.Unlimited
	}
	return &one
}

// holdOverLimit holds a batch that is over a limit on turns. Work that only follows a turn which was over it already is incomplete.
func (b *batch) holdOverLimit(tooLarge *hold.Hold) {
	over := map[*ledger.Turn]bool{}
	for _, it := range b.pending() {
		if record := it.claim.Hold; record != nil && hold.Stored(record).Reason == hold.TooLarge {
			over[claims.CommittingTurn(b.ledger, it.claim)] = true
		}
	}
	follows := hold.New(hold.Incomplete, "it goes together with a turn that is held as too-large")
	for _, it := range b.pending() {
		it.hold = tooLarge
		if len(over) > 0 && !over[claims.CommittingTurn(b.ledger, it.claim)] {
			it.hold = follows
		}
	}
}

// holdIncomplete holds what could be committed, if that would be part of a turn.
func (c *Committer) holdIncomplete(b *batch) error {
	var files []whole.File
	for _, it := range b.items {
		if !it.skipped {
			files = append(files, it.asPart())
		}
	}
	incomplete, err := c.Whole.Judge(b.together, files, b.head.Commit)
	b.holdPending(incomplete)
	for _, it := range b.items {
		// A file that it shares with its own session's unfinished turn waits for the same.
		if incomplete != nil && it.hold != nil && it.hold.Reason == hold.Shared && it.claim.OwnedBy(incomplete.Turn) {
			it.hold = incomplete
		}
	}
	return err
}

func (it *item) asPart() whole.File {
	return whole.File{Path: it.path, Hold: it.hold, Tracked: it.head.Exists(), Separated: it.separated}
}

// destructiveTurns finds the hold of each finished turn in a batch that has destroyed work.
func (c *Committer) destructiveTurns(ctx context.Context, b *batch) map[ledger.TurnID]*hold.Hold {
	holds := map[ledger.TurnID]*hold.Hold{}
	for _, it := range b.pending() {
		for _, turn := range b.ledger.OwnersIn(it.claim, ledger.Finished) {
			if _, known := holds[turn.ID]; !known {
				holds[turn.ID] = c.Whole.Destructive(ctx, b.ledger, []ledger.TurnID{turn.ID})
			}
		}
	}
	return holds
}
