package push

import (
	"context"
	"fmt"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/check"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/protect"
)

// While turns or teammates keep changing what is checked, one push runs the check this often.
const maxChecks = 5

// Conditions is what the user wants to be true of every push.
type Conditions struct {
	Paused func() bool
	Whole  whole.Turns
	Check  check.Check
	// Interactive is true if a person waits, also for a check that another call runs.
	Interactive bool
	// Unlocked runs work without the repository's lock, and takes that again.
	Unlocked func(ctx context.Context, work func() error) error
}

// pushIfAdmitted pushes, unless a condition stops the commits, or has to run the check first.
func (a *attempts) pushIfAdmitted(ctx context.Context, o *Outgoing) (again bool, err error) {
	if a.Conditions.Paused() {
		return false, nil
	}
	awaited, err := a.Conditions.Whole.Awaited(ctx, o.ledger, o.turns())
	if err != nil {
		return false, err
	}
	if awaited != nil && o.request.Confirmed == nil {
		return false, a.pushProblem(ctx, o, "", a.kept(o, awaited.Detail).
			hint("it is pushed with that; to push it without, run: "+a.Reporter.Hints.Command("flush --all")))
	}
	switch result := a.Conditions.Check.ResultOf(o.Commits[0].ID, o.ledger); result.State {
	case check.Passed:
		return a.push(ctx, o)
	case check.Failed:
		failed := a.kept(o, "the check failed: "+result.Failure)
		if o.request.Confirmed == nil {
			failed = failed.then("a turn that mends it pushes both; to run the check again, run: ", "flush")
		}
		failed.Topic = fmt.Sprint("check ", o.Commits[0].ID, result.Failure)
		return false, a.pushProblem(ctx, o, protect.Check, failed)
	case check.Running:
		if !a.Conditions.Interactive {
			return false, nil // Whoever runs it pushes.
		}
	}
	return a.runCheck(ctx, o)
}

// runCheck gives up the lock meanwhile, so everything is looked at again after it.
func (a *attempts) runCheck(ctx context.Context, o *Outgoing) (again bool, err error) {
	head, err := a.Tree.Repo.Head(ctx)
	if err != nil {
		return false, err
	}
	if head.Branch != o.branch {
		return false, a.pushProblem(ctx, o, protect.Check, a.kept(o, "the check can only run where its branch is checked out").then("run: ", "flush"))
	}
	if a.checks++; a.checks > maxChecks {
		return false, a.pushProblem(ctx, o, protect.Check, a.kept(o, "the files kept changing while the check ran"))
	}
	started := time.Now()
	err = a.Conditions.Unlocked(ctx, func() error { return a.Conditions.Check.Run(ctx, o.Commits[0].ID, head) })
	a.deadline = a.deadline.Add(time.Since(started))
	mayBeMerged := err == nil && a.branch.Task != nil && a.reroute(o)
	return err == nil && !mayBeMerged, err
}
