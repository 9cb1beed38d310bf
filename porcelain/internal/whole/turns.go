// Package whole decides which work must land together, so that the remote never has half a turn, and which turns must not land unasked.
package whole

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/finalize"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Turns keeps the book of turns that wait for a held file, so that each lands whole.
type Turns struct {
	Tree     *worktree.Worktree
	Timeline *finalize.Finalizer
	// Enabled is the setting. Without it no turn waits.
	Enabled bool
}

// RememberHeld records the turns whose commit failed or was refused, before a person's edit can end a claim.
func (t Turns) RememberHeld(ctx context.Context) error {
	return t.changeState(ctx, func(book state, head git.ID) {
		for path, claim := range book.Ledger.Claims {
			if claim.Hold != nil && !claim.Hold.Apart && isWorthRemembering(new(hold.Stored(claim.Hold))) {
				book.Remember(path, head)
			}
		}
	})
}

// isWorthRemembering is false for a turn of thousands of files, which every turn end would read. Its other claims keep it waiting.
func isWorthRemembering(h *hold.Hold) bool { return h == nil || h.Cause != hold.ManyFiles }

// Waive lets the finished turns land without their held files.
func (t Turns) Waive(ctx context.Context) error {
	return t.changeState(ctx, func(book state, _ git.ID) { book.Waive() })
}

// Together returns the work that must land in one commit with a turn's.
func (t Turns) Together(ctx context.Context, l *ledger.Ledger, id ledger.TurnID) (Group, error) {
	if !t.Enabled {
		return Group{}, nil
	}
	book, err := t.readState(ctx, l)
	if err != nil {
		return Group{}, err
	}
	return Group{book.Queue().Together(id), book}, nil
}

// LiftSolved takes the incomplete holds off the work in l that waits for nothing any more, as after a commit by hand. It stores nothing.
func (t Turns) LiftSolved(ctx context.Context, l *ledger.Ledger) error {
	waiting := map[ledger.TurnID][]*ledger.Claim{}
	for _, claim := range l.Claims {
		if claim.Hold != nil && hold.Reason(claim.Hold.Reason) == hold.Incomplete {
			waiting[claim.Owners[0].Turn] = append(waiting[claim.Owners[0].Turn], claim)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	book, err := t.readState(ctx, l)
	if err != nil {
		return err
	}
	queue := book.Queue()
	for id, held := range waiting {
		if queue.Together(id).IsFree() {
			for _, claim := range held {
				claim.Hold = nil
			}
		}
	}
	return nil
}

// Group is work that must land whole. The zero Group has none.
type Group struct {
	Queue
	book state
}

// Judge returns the hold for those of a group's files that could be committed on head, or nil if they make it whole.
func (t Turns) Judge(group Group, files []File, head git.ID) (*hold.Hold, error) {
	if len(group.Queue) == 0 {
		return nil, nil
	}
	incomplete := group.Verdict(files)
	if incomplete == nil {
		return nil, nil
	}
	for _, file := range files {
		if file.Counts() && isWorthRemembering(file.Hold) {
			group.book.Remember(file.Path, head)
		}
	}
	return incomplete, t.Tree.Store.SaveStalled(group.book.Stalled)
}

// Awaited says why the commits that some turns have made may not be pushed yet, or is nil.
func (t Turns) Awaited(ctx context.Context, l *ledger.Ledger, turns []ledger.TurnID) (*hold.Hold, error) {
	if destructive := t.Destructive(ctx, l, turns); destructive != nil || !t.Enabled {
		return destructive, nil
	}
	book, err := t.readState(ctx, l)
	if err != nil {
		return nil, err
	}
	var paths []string
	queue := book.Queue()
	for _, id := range turns {
		if behind := book.behind(l.Turns[id]); behind != nil {
			return behind, nil
		}
		paths = append(paths, queue.Awaited(id, l.Turns[id])...)
	}
	return waitsFor(paths), nil
}

func (t Turns) changeState(ctx context.Context, change func(state, git.ID)) error {
	if !t.Enabled {
		return nil
	}
	l, err := t.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	book, err := t.readState(ctx, l)
	if err != nil {
		return err
	}
	change(book, head.Commit)
	return t.Tree.Store.SaveStalled(book.Stalled)
}

// readState leaves out the files that have been committed or reverted. It starts git only if a turn has lost a claim, or follows one that was cut short.
func (t Turns) readState(ctx context.Context, l *ledger.Ledger) (state, error) {
	stalled, err := t.Tree.Store.Stalled()
	book := state{Ledger: l, Stalled: stalled}
	if err != nil {
		return book, err
	}
	defer book.Tidy()
	unclaimed, cutShort := book.Unclaimed(), cutShortIn(l)
	if len(unclaimed)+len(cutShort) == 0 {
		return book, nil
	}
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return book, err
	}
	status, err := t.Tree.Repo.Status(ctx)
	if err != nil {
		return book, err
	}
	uncommitted := map[string]bool{}
	for _, file := range status.Dirty {
		uncommitted[file.Path] = file.Head.Exists() || l.Withheld[file.Path] == nil
	}
	book.CutShort = t.stillCounting(cutShort, status)
	for id, paths := range unclaimed {
		parts := stalled.Turns[id].Parts
		for _, path := range paths {
			if !uncommitted[path] || t.settledUnderOtherLines(ctx, path, parts[path], head.Commit) {
				delete(parts, path)
			}
		}
	}
	return book, nil
}

// settledUnderOtherLines reports whether a file that is still dirty has been committed, or put back as the turn found it. In doubt it has not.
func (t Turns) settledUnderOtherLines(ctx context.Context, path string, part ledger.Part, head git.ID) bool {
	if changes, err := t.Tree.Between(ctx, part.Head, head); err == nil && changes[path].Path != "" {
		return true
	}
	if part.Before == nil {
		return false
	}
	now, err := t.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
	return err == nil && now.Same(*part.Before)
}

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
