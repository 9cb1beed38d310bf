package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/review"
)

// Review is what SafePush would publish, and what a scan makes of it. Beside a ScanReport it has the worktree's
// Path and Branch, the remote Target, the uncommitted Files, the unpushed Commits, what has Loosened the scanner's
// settings, and the commit's Message. Confirm is bound to all of that, and is empty if there is nothing to publish.
type Review = review.Review

// Review scans all changes and unpushed commits of any repository. It changes nothing there. For an agent it puts the question to the person.
func (e *Engine) Review(ctx context.Context, dir, message string) (Review, error) {
	shown, err := e.review(ctx, dir, message)
	if agent := e.agentCalling("safe-push", string(shown.Path)); err == nil && agent != nil && shown.Confirm != "" {
		_, err = agent.ask(ctx, confirming(shown))
	}
	return shown, err
}

func (e *Engine) review(ctx context.Context, dir, message string) (shown Review, err error) {
	repo, err := e.discover(dir)
	if err != nil {
		return shown, err
	}
	w := e.newJob(dir).in(repo)
	w.dryRun()
	err = w.inQuarantine(func(w *lockedJob) error {
		all, err := w.reviewer().Gather(ctx)
		if err == nil {
			shown, err = w.reviewer().Report(ctx, all, message)
		}
		return err
	})
	if err == nil && shown.Confirm != "" && e.state.Message(shown.Confirm) != message {
		err = e.state.KeepMessage(shown.Confirm, message)
	}
	return shown, err
}
