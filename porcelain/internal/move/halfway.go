package move

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Guarded runs a git step that takes clean files from HEAD to another commit. If the step fails,
// or is killed, what it has written is put back. The step's own error is returned as failure.
func (m *Mover) Guarded(ctx context.Context, head git.Head, to git.ID, step func() error) (failure, err error) {
	if err := m.PutBack(ctx); err != nil {
		return nil, err
	}
	if err := m.Tree.Update(ctx, func(l *ledger.Ledger) { l.HalfPull = &ledger.HalfPull{Head: head, To: to} }); err != nil {
		return nil, err
	}
	if failure = git.RetryOnLock(step); failure == nil {
		return nil, m.Tree.Update(ctx, func(l *ledger.Ledger) { l.HalfPull = nil })
	}
	return failure, m.PutBack(ctx)
}

// PutBack undoes a pull that stopped half way, if there is one. What it cannot undo yet, it reports and keeps on record.
func (m *Mover) PutBack(ctx context.Context) error {
	l, err := m.Tree.Store.Read(ctx)
	if err != nil || l.HalfPull == nil {
		return err
	}
	left, err := m.halfPulled(ctx, l)
	if err != nil {
		return err
	}
	var still *ledger.HalfPull
	if failure := m.restore(ctx, left); failure != nil {
		still = &ledger.HalfPull{Head: l.HalfPull.Head, To: l.HalfPull.To, Why: phrase.ErrorText(failure)}
		if left, err = m.halfPulled(ctx, l); err != nil {
			return err
		}
		still.Left = append(still.Left, lists.As[ledger.Path](left.Paths())...)
		if len(left) == 0 {
			still = nil
		} else {
			m.Reporter.Note(HalfPullNote(still, m.Reporter.Hints).Once("half pull " + string(still.To)))
		}
	}
	return m.Tree.Update(ctx, func(l *ledger.Ledger) { l.HalfPull = still })
}

// HalfPullNote tells of files that a pull has left changed.
func HalfPullNote(half *ledger.HalfPull, hints phrase.Hints) report.Message {
	if len(half.Left) == 0 {
		return report.Problemf("a pull has not ended, so some files may be the remote's already").Hint("unless it is still running, run: " + hints.Command("flush"))
	}
	return report.Problemf("a pull failed half way, and %s could not be put back: %s", phrase.List(half.Left), half.Why).
		Hint("once that is mended, run: " + hints.Command("flush"))
}

// halfPulled returns the incoming changes that have left a trace. A file that anyone has edited since is theirs.
func (m *Mover) halfPulled(ctx context.Context, l *ledger.Ledger) (ledger.ByPath[git.Change], error) {
	half := l.HalfPull
	if head, err := m.Tree.Repo.Head(ctx); err != nil || head != half.Head {
		return nil, err
	}
	if there, err := m.Tree.Repo.HasCommit(ctx, half.To); err != nil || !there {
		return nil, err // After a gc, nothing tells the files that had arrived from a person's.
	}
	incoming, diffErr := m.Tree.Between(ctx, half.Head.Commit, half.To)
	status, err := m.Tree.Repo.Status(ctx)
	if err = errors.Join(diffErr, err); err != nil {
		return nil, err
	}
	var suspects []string
	for _, file := range status.Dirty {
		change, arriving := incoming[file.Path]
		stagedByOthers := file.Index != change.Old && file.Index != change.New && file.Tracked()
		mendedBefore := len(half.Left) > 0 && !slices.Contains(half.Left, ledger.Path(file.Path))
		isSubmodule := change.Old.Mode == git.Gitlink || change.New.Mode == git.Gitlink
		if arriving && !stagedByOthers && !mendedBefore && !isSubmodule && l.Claims[file.Path] == nil {
			suspects = append(suspects, file.Path)
		}
	}
	found, err := m.Tree.AsStored(ctx, suspects)
	if err != nil {
		return nil, err
	}
	left := ledger.ByPath[git.Change]{}
	for _, path := range suspects {
		if change := incoming[path]; found[path].ID == change.Old.ID || m.Tree.OnItsWay(ctx, found[path], change.New) {
			left[path] = change
		}
	}
	return left, nil
}

func (m *Mover) restore(ctx context.Context, changes ledger.ByPath[git.Change]) error {
	if len(changes) == 0 {
		return nil
	}
	var failures error
	var kept []string
	old, reverse := map[string]git.Entry{}, ledger.ByPath[git.Change]{}
	for path, change := range changes {
		old[path], reverse[path] = change.Old, git.Change{Path: path, Old: change.New, New: change.Old}
		if change.Old.Exists() {
			kept = append(kept, path)
		} else if err := os.Remove(m.Tree.File(path)); !errors.Is(err, fs.ErrNotExist) {
			failures = errors.Join(failures, err)
		}
	}
	// The files come from a private index, since a git that was killed has left the real one locked.
	index := m.Tree.Repo.UsingIndex(m.Tree.Scratch(session.NewName()))
	if err := index.SetEntries(ctx, old); err != nil {
		return err
	}
	return errors.Join(failures, checkOutAllPossible(ctx, index, kept), m.Tree.Repo.SetEntries(ctx, old), m.Tree.Repo.RefreshIndex(ctx), m.Tracker.Pulled(ctx, reverse))
}

// checkOutAllPossible narrows a failure down by halves, since git stops at the first file that a filter refuses.
func checkOutAllPossible(ctx context.Context, index *git.Repo, paths []string) error {
	err := index.CheckOut(ctx, paths)
	if err == nil || len(paths) == 1 || ctx.Err() != nil {
		return err
	}
	half := len(paths) / 2
	return cmp.Or(checkOutAllPossible(ctx, index, paths[:half]), checkOutAllPossible(ctx, index, paths[half:]))
}
