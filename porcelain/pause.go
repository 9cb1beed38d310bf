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
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if err := ledger.SetPaused(w.tree.Repo.CommonDir(), true); err != nil {
		return Result{}, err
	}
	w.reporter.Note(w.pauseNote())
	return j.result(ctx), nil
}

// Resume ends a pause, and publishes the finished turns of each of the repository's worktrees. It is a person's to call.
func (e *Engine) Resume(ctx context.Context, c Caller) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if err := w.decideOnAllWork(ctx, "resume", "resume", "end the pause, and publish the finished turns"); err != nil {
		return Result{}, err
	}
	common := filters.RealPath(w.tree.Repo.CommonDir())
	if err := errors.Join(j.session.Introduce(ctx), ledger.SetPaused(common, false)); err != nil {
		return Result{}, err
	}
	w.reporter.Note(report.Successf("publishing is on"))
	for _, top := range e.state.Worktrees() {
		if repo, ok := e.opts.Git.Open(top); ok && filters.RealPath(repo.CommonDir()) == common {
			j.enabledAt(top)
		}
	}
	for _, w := range j.worktrees {
		err = errors.Join(err, w.publish(ctx, publishing{}))
	}
	return j.result(ctx), err
}

func (w *worktreeJob) paused() bool {
	return !w.overrides.pause && ledger.Paused(w.tree.Repo.CommonDir())
}

func (w *worktreeJob) pauseNote() report.Message {
	return report.Noticef("publishing is paused, so nothing is committed or pushed").Hint("to publish the finished turns and carry on, run: " + w.reporter.Hints.Command("resume"))
}
