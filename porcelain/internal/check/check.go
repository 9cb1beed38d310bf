// Package check runs the command that must pass before a push, and remembers what it said.
package check

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Check is one worktree's check. With no Command, every commit has passed.
type Check struct {
	Command string
	Timeout time.Duration
	// Since sets aside the results of earlier runs.
	Since    time.Time
	Tree     *worktree.Worktree
	Reporter *report.Reporter
}

// State is how a commit stands with the check.
type State int

// The states of a commit.
const (
	Unchecked State = iota
	Running
	Passed
	Failed
)

// Result is a commit's State, with the words of a check that failed.
type Result struct {
	State   State
	Failure string
}

// ResultOf starts no process.
func (c Check) ResultOf(commit git.ID, l *ledger.Ledger) Result {
	if c.Command == "" {
		return Result{State: Passed}
	}
	result := judge(c.record().Runs, commit, c.Since, digestOfWork(l))
	if result.State == Running && !c.Tree.Store.Checking() {
		return Result{}
	}
	return result
}

// judge goes by a commit's latest run. A failure may have been the fault of uncommitted work, so it stands only while that does.
func judge(runs []ledger.CheckRun, commit git.ID, since time.Time, work string) Result {
	for i, run := range slices.Backward(runs) {
		switch {
		case run.Commit != commit:
			continue
		case run.Started.Before(since), run.Disturbed:
		case run.Ended.IsZero() && i == len(runs)-1:
			return Result{State: Running}
		case run.Ended.IsZero():
		case run.Failure == "":
			return Result{State: Passed}
		case run.Work == work:
			return Result{Failed, run.Failure}
		}
		break
	}
	return Result{}
}

// LetsAnyThrough reports, without starting git, whether a push could take any branch's commits further.
func (c Check) LetsAnyThrough(l *ledger.Ledger) bool {
	judged := map[string]bool{}
	for _, commit := range slices.Backward(l.Unpushed()) {
		if commit.Local || !l.AllFinished(commit.Turns) || judged[commit.Branch] {
			continue
		}
		judged[commit.Branch] = true
		state := c.ResultOf(commit.ID, l).State
		if told := state == Failed && l.PushProblem != nil; state != Running && !told {
			return true
		}
	}
	return false
}

// Run is a run of the check that has not ended.
type Run struct {
	Commit  git.ID    `json:"commit"`
	Started time.Time `json:"started"`
	work    string
}

// Current returns the run that is under way, or nil.
func (c Check) Current() *Run {
	runs := c.Tree.Store.Checks().Runs
	if last := len(runs) - 1; last >= 0 && runs[last].Ended.IsZero() && c.Tree.Store.Checking() {
		return &Run{runs[last].Commit, runs[last].Started, runs[last].Work}
	}
	return nil
}

// NoticeEdits tells a running check if a turn has changed files, which the turn may yet put back before the check ends.
func (c Check) NoticeEdits(ctx context.Context) error {
	if c.Command == "" {
		return nil
	}
	run := c.Current()
	if run == nil {
		return nil
	}
	l, err := c.Tree.Store.Read(ctx)
	if err != nil || digestOfWork(l) == run.work {
		return err
	}
	return c.Tree.Store.DisturbCheck()
}

// record returns what is known of this command. Another command's results say nothing about it.
func (c Check) record() ledger.Checks {
	sum := sha256.Sum256([]byte(c.Command))
	command := hex.EncodeToString(sum[:8])
	if checks := c.Tree.Store.Checks(); checks.Command == command {
		return checks
	}
	return ledger.Checks{Command: command}
}

func digestOfWork(l *ledger.Ledger) string {
	hash := sha256.New()
	for _, path := range l.Claims.Paths() {
		// What may be the check's own output must not make it run again.
		if claim := l.Claims[path]; claim.Mixed != hold.ChangedDuringCheck {
			fmt.Fprintf(hash, "%q %o %s %d\n", path, claim.After.Mode, claim.After.Digest, claim.After.Size)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
