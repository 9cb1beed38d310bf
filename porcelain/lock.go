package porcelain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// withRepoLock runs work under the repository's lock, after finishing whatever a crash left half done.
func (w *worktreeJob) withRepoLock(ctx context.Context, wait bool, work func(*lockedJob) error) error {
	if w.unconfigured != nil {
		return w.unconfigured
	}
	if w.tree.Store.IsDryRun() {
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
	inside := w.with(locked)
	if err := inside.tidyUp(ctx); err != nil {
		return err
	}
	return work(inside)
}

// tidyUp deals with whatever the lock's last holder left half done.
func (w *lockedJob) tidyUp(ctx context.Context) error {
	if err := w.finishInterrupted(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("finishing an interrupted run: %w", err)
	}
	if err := w.mover().PutBack(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("putting back an interrupted pull: %w", err)
	}
	return nil
}

// inQuarantine runs work with a scratch directory and an object store that are thrown away after it.
func (w *worktreeJob) inQuarantine(work func(*lockedJob) error) error {
	locked, discard, err := w.tree.Quarantine()
	if err != nil {
		return err
	}
	defer discard()
	return work(w.with(locked))
}

func unlessLocked(err error) error {
	if errors.Is(err, ledger.ErrLocked) {
		return nil
	}
	return err
}

// finishInterrupted takes a recorded intent to the same end as an undisturbed run.
func (w *lockedJob) finishInterrupted(ctx context.Context) error {
	l, err := w.tree.Store.Read(ctx)
	if err != nil || l.Intent == nil {
		return err
	}
	w.reporter.Log("finishing the work of an interrupted run")
	switch intent := l.Intent; {
	case intent.Commit != nil:
		return w.commitRunner().Finish(ctx, intent.Commit)
	case intent.Move != nil:
		return w.mover().Finish(ctx, w.mover().Replay(*intent.Move))
	case intent.Reset != nil:
		return w.mover().Finish(ctx, w.committer().Requeue(intent.Reset))
	case intent.Resolve != nil:
		return w.mover().Finish(ctx, w.resolver().Move(intent.Resolve))
	case intent.Switch != nil:
		_, err = w.proposer().FinishSwitch(ctx, intent.Switch)
		return err
	case intent.Undo != nil:
		return w.undoer().Finish(ctx, intent.Undo)
	case intent.Restore:
		return w.restorer().Finish(ctx)
	}
	return w.locked.ClearIntent(ctx)
}
