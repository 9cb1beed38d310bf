package commit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// together is the work that a batch must land whole, and the book that it was read from.
type together struct {
	whole.Queue
	book whole.Book
}

// widen gives a batch all the work that must land with its turn's.
func (c *Committer) widen(ctx context.Context, b *batch) error {
	if !c.WholeTurns || b.turn == nil {
		return nil
	}
	if first, tried := c.triedWith[b.turn.ID]; tried && first != b.turn.ID {
		b.items = nil
		return nil
	}
	book, err := c.readBook(ctx, b.ledger)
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

// RememberHeld records the turns whose commit failed or was refused, before a person's edit can end a claim.
func (c *Committer) RememberHeld(ctx context.Context) error {
	if !c.WholeTurns {
		return nil
	}
	return c.changeBook(ctx, func(book whole.Book, head git.ID) {
		for path, claim := range book.Ledger.Claims {
			if claim.Hold != nil {
				book.Remember(path, head)
			}
		}
	})
}

// WaiveWholeTurns lets the finished turns land without their held files.
func (c *Committer) WaiveWholeTurns(ctx context.Context) error {
	if !c.WholeTurns {
		return nil
	}
	return c.changeBook(ctx, func(book whole.Book, _ git.ID) { book.Waive() })
}

// Awaited lists the files that must be committed or reverted before the turns' commits may be pushed.
func (c *Committer) Awaited(ctx context.Context, l *ledger.Ledger, turns []ledger.TurnID) (paths []string, err error) {
	if !c.WholeTurns {
		return nil, nil
	}
	book, err := c.readBook(ctx, l)
	if err != nil {
		return nil, err
	}
	queue := book.Queue()
	for _, id := range turns {
		paths = append(paths, queue.Awaited(id, l.Turns[id])...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (c *Committer) changeBook(ctx context.Context, change func(whole.Book, git.ID)) error {
	l, err := c.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	head, err := c.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	book, err := c.readBook(ctx, l)
	if err != nil {
		return err
	}
	change(book, head.Commit)
	return c.Tree.Store.SaveStalled(book.Stalled)
}

// readBook leaves out the files that have been committed or reverted. It starts git only if a turn has lost a claim.
func (c *Committer) readBook(ctx context.Context, l *ledger.Ledger) (whole.Book, error) {
	stalled, err := c.Tree.Store.Stalled()
	book := whole.Book{Ledger: l, Stalled: stalled}
	if err != nil {
		return book, err
	}
	defer book.Tidy()
	loose := book.Loose()
	if len(loose) == 0 {
		return book, nil
	}
	head, err := c.Tree.Repo.Head(ctx)
	if err != nil {
		return book, err
	}
	status, err := c.Tree.Repo.Status(ctx)
	if err != nil {
		return book, err
	}
	uncommitted := map[string]bool{}
	for _, file := range status.Dirty {
		uncommitted[file.Path] = file.Head.Exists() || l.Withheld[file.Path] == nil
	}
	for id, paths := range loose {
		parts := stalled.Turns[id].Parts
		for _, path := range paths {
			if !uncommitted[path] || c.settledUnderOtherLines(ctx, path, parts[path], head.Commit) {
				delete(parts, path)
			}
		}
	}
	return book, nil
}

// settledUnderOtherLines reports whether a file that is still dirty has been committed, or put back as the turn found it. In doubt it has not.
func (c *Committer) settledUnderOtherLines(ctx context.Context, path string, part ledger.Part, head git.ID) bool {
	if changes, err := c.Tree.Between(ctx, part.Head, head); err == nil && changes[path].Path != "" {
		return true
	}
	if part.Before == nil {
		return false
	}
	now, err := c.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
	return err == nil && now.Same(*part.Before)
}
