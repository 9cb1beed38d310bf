package porcelain

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Pause stops commits and pushes in all of a repository's worktrees. Pulls go on, and turns are still recorded.
func (e *Engine) Pause(ctx context.Context, c Caller) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error {
		if err := ledger.SetPaused(w.tree.Repo.CommonDir(), true); err != nil {
			return err
		}
		w.reporter.Note(w.pauseNote())
		return nil
	})
}

// Resume ends a pause, and publishes the finished turns of each of the repository's worktrees. It is a person's to call.
func (e *Engine) Resume(ctx context.Context, c Caller) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error {
		if err := decideOnAllWork(ctx, w, "resume", "resume", "end the pause, and publish the finished turns"); err != nil {
			return err
		}
		common := filters.RealPath(w.tree.Repo.CommonDir())
		if err := errors.Join(w.session.Introduce(ctx), ledger.SetPaused(common, false)); err != nil {
			return err
		}
		w.reporter.Note(report.Successf("publishing is on"))
		for _, top := range e.state.Worktrees() {
			if repo, ok := e.opts.Git.Open(top); ok && filters.RealPath(repo.CommonDir()) == common {
				w.job.enabledAt(top)
			}
		}
		var err error
		for _, w := range w.job.worktrees {
			err = errors.Join(err, w.publish(ctx, publishing{}))
		}
		return err
	})
}

func (w *worktreeJob) paused() bool {
	return !w.overrides.pause && ledger.Paused(w.tree.Repo.CommonDir())
}

func (w *worktreeJob) pauseNote() report.Message {
	return report.Noticef("publishing is paused, so nothing is committed or pushed").Hint("to publish the finished turns and carry on, run: " + w.reporter.Hints.Command("resume"))
}
