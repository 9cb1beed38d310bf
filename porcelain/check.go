package porcelain

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/check"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// RunningCheck is a run of the check that has not ended.
type RunningCheck struct {
	Commit  git.ID    `json:"commit"`
	Started time.Time `json:"started"`
}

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
	return push.Conditions{Paused: w.paused, Whole: w.wholeTurns(), Check: w.check(), Interactive: w.interactive, Unlocked: w.unlocked}
}

// pushIsDue reports, without starting git, whether there are commits that a push could take further.
func (w *worktreeJob) pushIsDue(l *ledger.Ledger) bool {
	judged := map[string]bool{}
	for _, commit := range slices.Backward(l.Unpushed()) {
		if commit.Local || !l.AllFinished(commit.Turns) || judged[commit.Branch] {
			continue
		}
		judged[commit.Branch] = true
		state := w.check().ResultOf(commit.ID, l).State
		told := state == check.Failed && l.PushProblem != nil
		if state != check.Running && !told {
			return true
		}
	}
	return false
}

func (w *worktreeJob) runningCheck() *RunningCheck {
	if run, running := w.check().Current(); running {
		return &RunningCheck{run.Commit, run.Started}
	}
	return nil
}

// disturbChecks tells the running checks of what a tool call has changed.
func (j *job) disturbChecks(ctx context.Context) {
	for _, w := range j.worktrees {
		w.reporter.Failed("tell the check of an edit", w.check().NoticeEdits(ctx))
	}
}
