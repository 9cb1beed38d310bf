package commit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// together is the work that a batch must land whole, and the book that it was read from.
type together struct {
	whole.Queue
	book whole.State
}

// widen gives a batch all the work that must land with its turn's.
func (c *Committer) widen(ctx context.Context, b *batch) error {
	if !c.IncompleteTurns.WholeTurns || b.turn == nil {
		return nil
	}
	if first, tried := c.triedWith[b.turn.ID]; tried && first != b.turn.ID {
		b.items = nil
		return nil
	}
	book, err := c.IncompleteTurns.readState(ctx, b.ledger)
	if err != nil {
		return err
	}
	group := book.Queue().Together(b.turn.ID)
	if len(group) == 0 {
		return nil
	}
	if c.triedWith == nil {
		c.triedWith = map[ledger.TurnID]ledger.TurnID{}
	}
	mended := false
	for id, work := range group {
		c.triedWith[id], mended = b.turn.ID, mended || work.Mended()
	}
	b.together, b.items = &together{group, book}, nil
	var turns []*ledger.Turn
	for _, path := range b.ledger.Claims.Paths() {
		claim := b.ledger.Claims[path]
		if turn := claims.CommittingTurn(b.ledger, claim); turn != nil && group[turn.ID] != nil {
			b.items, turns = append(b.items, &item{path: path, claim: claim}), lists.AppendNew(turns, turn)
			if mended {
				claim.Refused = ""
			}
		}
	}
	if len(turns) > 0 {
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

// holdIncomplete holds what could be committed, if that would be part of a turn.
func (c *Committer) holdIncomplete(b *batch) error {
	if b.together == nil {
		return nil
	}
	var files []whole.File
	for _, it := range b.items {
		if !it.skipped {
			files = append(files, whole.File{Path: it.path, Hold: it.hold, Tracked: it.head.Exists(), Separated: it.separated})
		}
	}
	incomplete := b.together.Verdict(files)
	if incomplete == nil {
		return nil
	}
	b.holdPending(incomplete)
	for _, file := range files {
		if file.Counts() {
			b.together.book.Remember(file.Path, b.head.Commit)
		}
	}
	return c.Tree.Store.SaveStalled(b.together.book.Stalled)
}
