package push

import (
	"context"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/internal/check"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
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
		remedy := "it is pushed with that; to push it without, a person can run: " + a.Reporter.Hints.Command("flush --all")
		if awaited.Turn != "" {
			remedy = hold.Remedy(awaited.Kind, nil, a.Reporter.Hints)
		}
		return false, a.pushProblem(ctx, o, "", a.kept(o, awaited.Detail).hint(remedy))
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
	return false, a.askForCheck(ctx, o)
}

// askForCheck hands the check to the caller, since it must run without the repository's lock.
func (a *attempts) askForCheck(ctx context.Context, o *Outgoing) error {
	head, err := a.Tree.Repo.Head(ctx)
	switch {
	case err != nil:
		return err
	case head.Branch != o.branch:
		return a.pushProblem(ctx, o, protect.Check, a.kept(o, "the check can only run where its branch is checked out").then("run: ", "flush"))
	case o.request.Checks >= maxChecks:
		return a.pushProblem(ctx, o, protect.Check, a.kept(o, "the files kept changing while the check ran"))
	}
	a.outcome.Unchecked = &Unchecked{o.Commits[0].ID, head}
	return nil
}
