package porcelain

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// exclusively runs work under the repository lock, after finishing whatever a crash left half done.
func (w *worktree) exclusively(ctx context.Context, wait bool, work func() error) error {
	plain := w.repo
	defer func() { w.repo = plain }()
	if w.store.Rehearsing() {
		return w.inQuarantine(work)
	}
	w.progress(Progress{Doing: "waiting for another turn end"})
	unlock, err := w.store.LockRepository(ctx, wait)
	w.progress(Progress{})
	if err != nil {
		return err
	}
	defer unlock()
	w.repo = plain.Witnessed(w.store.Witness())

	patience := w.opts.CommitTimeout
	if !wait {
		patience = orphanGrace
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := w.repo.AwaitOrphan(limited); err != nil {
		return fmt.Errorf("%w: a git process of an interrupted run has not ended yet", ledger.ErrLocked)
	}
	w.scratch = w.store.Scratch()
	w.unlockIndex()
	defer os.RemoveAll(w.scratch)
	if err := errors.Join(os.RemoveAll(w.scratch), os.Mkdir(w.scratch, 0o700)); err != nil {
		return err
	}
	if err := w.recover(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("finishing an interrupted run: %w", err)
	}
	defer w.maintain(ctx)
	return work()
}

// maintain makes up for the maintenance that a commit from a private index must not start.
func (w *worktree) maintain(ctx context.Context) {
	if w.lastMade.ID == "" {
		return
	}
	config, err := w.gitConfig(ctx)
	if err == nil {
		err = w.repo.Maintain(ctx, config)
	}
	if err != nil {
		w.log("git's maintenance failed: " + phrase.ErrorText(err))
	}
}

// inQuarantine runs work with a scratch directory and an object store that are thrown away after it.
func (w *worktree) inQuarantine(work func() error) error {
	dir, err := os.MkdirTemp("", "hermes-git-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	plain := w.repo
	defer func() { w.repo = plain }()
	w.repo, w.scratch = plain.Quarantined(dir), dir
	return work()
}

// recover takes a recorded intent to the same end as an undisturbed run.
func (w *worktree) recover(ctx context.Context) error {
	l, err := w.store.Read(ctx)
	if err != nil || l.Intent == nil {
		return err
	}
	w.log("finishing the work of an interrupted run")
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
		err = w.clearIntent(ctx)
	}
	return err
}

func (w *worktree) intend(ctx context.Context, intent ledger.Intent) error {
	return w.update(ctx, func(l *ledger.Ledger) { l.Intent = &intent })
}

func (w *worktree) clearIntent(ctx context.Context) error {
	return w.update(ctx, func(l *ledger.Ledger) { l.Intent = nil })
}
