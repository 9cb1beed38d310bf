package porcelain

import (
	"context"
	"errors"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/check"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
)

// RunningCheck is a run of the check that has not ended.
type RunningCheck = check.Run

// overrides are what a person's command sets aside.
type overrides struct {
	pause, wholeTurns bool
	// checksBefore makes the check run again, unless it has run since.
	checksBefore time.Time
}

func (w *worktreeJob) check() check.Check {
	return check.Check{Command: w.opts.Check, Timeout: w.opts.CheckTimeout, Since: w.overrides.checksBefore, Tree: w.tree, Reporter: w.reporter}
}

func (w *lockedJob) conditions() push.Conditions {
	return push.Conditions{Paused: w.paused, Whole: w.wholeTurns(), Check: w.check(), Interactive: w.interactive}
}

// pushChecked pushes, and runs the check whenever that is what the push waits for. Others have the
// repository meanwhile, so the next round looks at everything again.
func (w *lockedJob) pushChecked(ctx context.Context, request push.Request, send func(push.Request) (push.Outcome, error)) (push.Outcome, error) {
	var serverLines []string
	for ; ; request.Checks++ {
		outcome, err := send(request)
		serverLines = append(serverLines, outcome.ServerLines...)
		if err != nil || outcome.Unchecked == nil {
			return push.Outcome{ServerLines: serverLines}, err
		}
		w.locked.Release()
		failure := w.check().RunFor(ctx, outcome.Unchecked.Commit, outcome.Unchecked.Head)
		if err := w.locked.Retake(ctx, w.opts.CommitTimeout); err != nil {
			return outcome, errors.Join(failure, err)
		}
		w.tree.Forget()
		if err := errors.Join(failure, w.tidyUp(ctx)); err != nil {
			return outcome, err
		}
	}
}

// disturbChecks tells the running checks of what a tool call has changed.
func (j *job) disturbChecks(ctx context.Context) {
	for _, w := range j.worktrees {
		w.reporter.Failed("tell the check of an edit", w.check().NoticeEdits(ctx))
	}
}
