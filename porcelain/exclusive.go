package porcelain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// withRepoLock runs work under the repository's lock, after finishing whatever a crash left half done.
func (w *site) withRepoLock(ctx context.Context, wait bool, work func() error) error {
	if w.tree.Store.Rehearsing() {
		return w.inQuarantine(work)
	}
	var patience time.Duration
	if wait {
		patience = w.opts.CommitTimeout
	}
	w.reporter.Show(Progress{Doing: "waiting for another turn end"})
	locked, unlock, err := w.tree.Lock(ctx, patience)
	w.reporter.Show(Progress{})
	if err != nil {
		return err
	}
	defer unlock()
	defer func(plain *worktree.Worktree) { w.tree = plain }(w.tree)
	w.tree, w.locked = locked.Worktree, locked
	w.screener = &screen.Screener{Tree: w.tree, Meter: w.reporter.Meter, Username: w.opts.Username}
	if err := w.finishInterrupted(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("finishing an interrupted run: %w", err)
	}
	defer w.maintain(ctx)
	return work()
}

func (w *site) inQuarantine(work func() error) error {
	locked, discard, err := w.tree.Quarantine()
	if err != nil {
		return err
	}
	defer discard()
	defer func(plain *worktree.Worktree) { w.tree = plain }(w.tree)
	w.tree, w.locked = locked.Worktree, locked
	w.screener = &screen.Screener{Tree: w.tree, Meter: w.reporter.Meter, Username: w.opts.Username}
	return work()
}

// maintain makes up for the maintenance that a commit from a private index must not start.
func (w *site) maintain(ctx context.Context) {
	if w.lastMade.ID == "" {
		return
	}
	config, err := w.tree.Config(ctx)
	if err == nil {
		err = w.tree.Repo.Maintain(ctx, config)
	}
	if err != nil {
		w.reporter.Log("git's maintenance failed: " + phrase.ErrorText(err))
	}
}

// finishInterrupted takes a recorded intent to the same end as an undisturbed run.
func (w *site) finishInterrupted(ctx context.Context) error {
	l, err := w.tree.Store.Read(ctx)
	if err != nil || l.Intent == nil {
		return err
	}
	w.reporter.Log("finishing the work of an interrupted run")
	switch intent := l.Intent; {
	case intent.Commit != nil:
		if _, err = w.conclude(ctx, intent.Commit, witnessed{}); errors.Is(err, errNotMade) {
			err = nil
		}
	case intent.Move != nil:
		_, err = w.finishMove(ctx, intent.Move)
	case intent.Reset != nil:
		err = w.finishReset(ctx, intent.Reset)
	default:
		err = w.locked.ClearIntent(ctx)
	}
	return err
}
