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
	w, err := e.jobAt(dir)
	if err != nil {
		return Review{}, err
	}
	shown, err := reviewOf(ctx, w, message)
	if agent := e.agentCalling("safe-push", string(shown.Path)); err == nil && agent != nil && shown.Confirm != "" {
		_, err = agent.ask(ctx, confirming(shown))
	}
	return shown, err
}

// reviewOf keeps the message for the confirmation, which need not repeat it.
func reviewOf(ctx context.Context, w *worktreeJob, message string) (shown Review, err error) {
	w.dryRun()
	err = w.inQuarantine(func(w *lockedJob) error {
		all, err := w.reviewer().Gather(ctx)
		if err == nil {
			shown, err = w.reviewer().Report(ctx, all, message)
		}
		return err
	})
	if err == nil && shown.Confirm != "" && w.state.Message(shown.Confirm) != message {
		err = w.state.KeepMessage(shown.Confirm, message)
	}
	return shown, err
}
