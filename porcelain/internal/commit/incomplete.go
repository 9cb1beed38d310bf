package commit

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// IncompleteTurns keeps the book of turns that wait for a held file, so that each lands whole.
type IncompleteTurns struct {
	Tree *worktree.Locked
	// WholeTurns is the setting. Without it no turn waits.
	WholeTurns bool
}

// RememberHeld records the turns whose commit failed or was refused, before a person's edit can end a claim.
func (s IncompleteTurns) RememberHeld(ctx context.Context) error {
	if !s.WholeTurns {
		return nil
	}
	return s.changeState(ctx, func(book whole.State, head git.ID) {
		for path, claim := range book.Ledger.Claims {
			if claim.Hold != nil {
				book.Remember(path, head)
			}
		}
	})
}

// Waive lets the finished turns land without their held files.
func (s IncompleteTurns) Waive(ctx context.Context) error {
	if !s.WholeTurns {
		return nil
	}
	return s.changeState(ctx, func(book whole.State, _ git.ID) { book.Waive() })
}

// Awaited lists the files that must be committed or reverted before the turns' commits may be pushed.
func (s IncompleteTurns) Awaited(ctx context.Context, l *ledger.Ledger, turns []ledger.TurnID) (paths []string, err error) {
	if !s.WholeTurns {
		return nil, nil
	}
	book, err := s.readState(ctx, l)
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

func (s IncompleteTurns) changeState(ctx context.Context, change func(whole.State, git.ID)) error {
	l, err := s.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	head, err := s.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	book, err := s.readState(ctx, l)
	if err != nil {
		return err
	}
	change(book, head.Commit)
	return s.Tree.Store.SaveStalled(book.Stalled)
}

// readState leaves out the files that have been committed or reverted. It starts git only if a turn has lost a claim.
func (s IncompleteTurns) readState(ctx context.Context, l *ledger.Ledger) (whole.State, error) {
	stalled, err := s.Tree.Store.Stalled()
	book := whole.State{Ledger: l, Stalled: stalled}
	if err != nil {
		return book, err
	}
	defer book.Tidy()
	unclaimed := book.Unclaimed()
	if len(unclaimed) == 0 {
		return book, nil
	}
	head, err := s.Tree.Repo.Head(ctx)
	if err != nil {
		return book, err
	}
	status, err := s.Tree.Repo.Status(ctx)
	if err != nil {
		return book, err
	}
	uncommitted := map[string]bool{}
	for _, file := range status.Dirty {
		uncommitted[file.Path] = file.Head.Exists() || l.Withheld[file.Path] == nil
	}
	for id, paths := range unclaimed {
		parts := stalled.Turns[id].Parts
		for _, path := range paths {
			if !uncommitted[path] || s.settledUnderOtherLines(ctx, path, parts[path], head.Commit) {
				delete(parts, path)
			}
		}
	}
	return book, nil
}

// settledUnderOtherLines reports whether a file that is still dirty has been committed, or put back as the turn found it. In doubt it has not.
func (s IncompleteTurns) settledUnderOtherLines(ctx context.Context, path string, part ledger.Part, head git.ID) bool {
	if changes, err := s.Tree.Between(ctx, part.Head, head); err == nil && changes[path].Path != "" {
		return true
	}
	if part.Before == nil {
		return false
	}
	now, err := s.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
	return err == nil && now.Same(*part.Before)
}
