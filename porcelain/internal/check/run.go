package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const keptRuns = 8

// RunFor waits for any other check, and then runs this one for a commit of head. It does nothing if the
// commit has a result by then, or head has moved on. The caller must not hold the repository's lock.
func (c Check) RunFor(ctx context.Context, commit git.ID, head git.Head) error {
	c.Reporter.Show(report.Progress{Doing: "waiting for another check"})
	unlock, err := c.Tree.Store.LockCheck(ctx, c.Tree.Repo.CommonDir())
	if c.Reporter.Show(report.Progress{}); err != nil {
		return err
	}
	defer unlock()
	c.Tree.Store.TakeDisturbance()
	atStart, err := c.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	checks, work := c.record(), digestOfWork(atStart)
	state := judge(checks.Runs, commit, c.Since, work).State
	if now, err := c.Tree.Repo.Head(ctx); err != nil || now != head || state == Passed || state == Failed {
		return err
	}
	// A run that was killed would seem to go on for ever.
	checks.Runs = slices.DeleteFunc(checks.Runs, func(run ledger.CheckRun) bool { return run.Ended.IsZero() })
	checks.Runs = lists.Latest(append(checks.Runs, ledger.CheckRun{Commit: commit, Started: time.Now(), Work: work}), keptRuns)
	if err := c.Tree.Store.SaveChecks(checks); err != nil {
		return err
	}
	run := &checks.Runs[len(checks.Runs)-1]
	run.Failure = c.execute(ctx)
	run.Ended = time.Now()

	atEnd, err := c.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	after, err := c.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	run.Disturbed = c.Tree.Store.TakeDisturbance() || digestOfWork(atEnd) != work || after != head
	return c.Tree.Store.SaveChecks(checks)
}

// execute returns the words of a failure, or "".
func (c Check) execute(ctx context.Context) string {
	limited, end := c.Reporter.Step(ctx, c.Timeout, "running the check")
	defer end()
	// Test runners report on either stream, and the order matters.
	_, err := c.Tree.Repo.Shell(limited, "exec >&2; "+c.Command, nil)
	if err == nil {
		c.Reporter.Log("the check passed")
		return ""
	}
	failure, ran := errors.AsType[*git.Error](err)
	if !ran {
		return phrase.ErrorText(err)
	}
	failure.Command = "the check"
	c.Reporter.LogOutput(failure)
	if failure.TimedOut {
		return fmt.Sprintf("it timed out after %gs (GIT_HOOK_CHECK_TIMEOUT_S)", c.Timeout.Seconds())
	}
	if strings.TrimSpace(failure.Stderr) == "" {
		return fmt.Sprint("it printed nothing, and exited with status ", failure.Exit)
	}
	return phrase.Excerpt(failure.Stderr)
}

// RunsSince returns the runs that are under way, or have ended since a time.
func RunsSince(store *ledger.Store, since time.Time) []ledger.CheckRun {
	return slices.DeleteFunc(store.Checks().Runs, func(run ledger.CheckRun) bool {
		if run.Ended.IsZero() {
			return !store.Checking()
		}
		return run.Ended.Before(since)
	})
}
