package porcelain

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/conclude"
	"github.com/hermes-git/hermes-git/porcelain/internal/feedback"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// WaitOptions say how long WaitForTask waits.
type WaitOptions struct {
	Timeout time.Duration
	// Message is that of the commit which an agent's turn so far makes.
	Message string
}

// WaitForTask is Task once the checks have ended, a new comment has come, or the task is over.
// The result needs a person if a check has failed, there is a comment or a conflict, or the time is up.
func (e *Engine) WaitForTask(ctx context.Context, c Caller, opts WaitOptions) (*Task, Result, error) {
	deadline := time.Now().Add(opts.Timeout)
	j, w, err := e.begin(c)
	if err != nil {
		return nil, Result{}, err
	}
	view, err := waitForTask(ctx, w, opts.Message, deadline)
	if view == nil || err != nil {
		return nil, j.result(ctx), err
	}
	if verdict, fails := feedback.Verdict(*view, w.reporter.Hints); fails {
		w.reporter.Answer(verdict)
	}
	return view, j.result(ctx), w.listener().MarkHeard(ctx)
}

func waitForTask(ctx context.Context, w *worktreeJob, message string, deadline time.Time) (*Task, error) {
	tasks := w.tasks()
	before, err := tasks.Current(ctx)
	if err != nil {
		return nil, err
	}
	if err := publishSoFar(ctx, w, "task wait", message); err != nil {
		return nil, err
	}
	// A publish leaves a task that it finds merged.
	if now, err := tasks.Current(ctx); err == nil && before.IsTask && !now.IsTask {
		return viewOf(ctx, w, before.Head.Branch)
	}
	current, err := lookAtTask(ctx, w)
	if err != nil || !current.IsTask {
		return nil, err
	}
	drift, err := tasks.Compare(ctx, current)
	switch {
	case err != nil:
		return nil, err
	case current.Head.Commit != current.Pushed && !current.Over():
		w.reporter.Answer(report.Problemf("%s has commits that are not pushed, so it has no checks to wait for", phrase.Quote(current.Head.Branch)).
			Hint("to see why, run: " + w.reporter.Hints.Command("status")))
		fallthrough
	case len(drift.Conflicts) > 0: // A forge may run no check on it.
		askForFeedback(ctx, w)
		return viewOf(ctx, w, current.Head.Branch)
	}
	if err := w.listener().Wait(ctx, current.Feedback().Comments, deadline); err != nil {
		w.reporter.Answer(feedback.Unfinished(err, w.reporter.Hints))
	}
	if _, err := lookAtTask(ctx, w); err != nil {
		return nil, err
	}
	return viewOf(ctx, w, current.Head.Branch)
}

// publishSoFar does what commit-turn does in an agent's shell, and nothing in a person's.
func publishSoFar(ctx context.Context, w *worktreeJob, verb, message string) (err error) {
	var open bool
	switch {
	case !w.session.Sessionless:
		open, err = w.job.endByHand(ctx, CommitOptions{Message: message}, track.Ending{Finished: true, Adopts: true})
	case !w.opts.Git.Interactive:
		open, err = finishAgentsWork(ctx, w, verb, message)
	}
	if err != nil || !open {
		return err
	}
	for _, each := range slices.Clone(w.job.worktrees) {
		err = errors.Join(err, each.publish(ctx, publishing{turnEnd: true}))
	}
	return err
}

// Wording has the Title of a pull request, and the Body around its list of commits. What is zero stays as it is.
type Wording = conclude.Wording

// MakeTaskReady lifts the draft of the branch that is checked out, or opens a request where there is none.
// An agent's turn so far is published first, with the message.
func (e *Engine) MakeTaskReady(ctx context.Context, c Caller, wording Wording, message string) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error {
		return refused(w, "nothing was made ready", makeReady(ctx, w, wording, message))
	})
}

func makeReady(ctx context.Context, w *worktreeJob, wording Wording, message string) error {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	screener := screen.Screener{Tree: w.tree, Username: w.opts.Username}
	policy, err := screener.PolicyAt(ctx, head.Commit, nil)
	if err != nil {
		return err
	}
	if wording, err = wording.Screened(policy); err != nil {
		return err
	}
	if err := publishSoFar(ctx, w, "task ready", message); err != nil {
		return err
	}
	if err := checkNothingWaits(ctx, w); err != nil {
		return err
	}
	err = w.tasks().Adopt(ctx)
	if refusal, ok := errors.AsType[*phrase.Problem](err); ok {
		return conclude.Refusal{Problem: refusal}
	} else if err != nil {
		return err
	}
	if _, err := lookAtTask(ctx, w); err != nil {
		return err
	}
	return conclude.Ready(ctx, w.tasks(), wording)
}

// MergeTask merges exactly the pushed commit of the task that is checked out, and goes to a fresh base.
// Without a method, it takes the first that is allowed. It is a person's decision.
func (e *Engine) MergeTask(ctx context.Context, c Caller, method MergeMethod) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error { return refused(w, "nothing was merged", mergeTask(ctx, w, method)) })
}

func mergeTask(ctx context.Context, w *worktreeJob, method MergeMethod) error {
	tasks := w.tasks()
	current, err := lookAtTask(ctx, w)
	if err != nil || w.reporter.Report.NeedsPerson {
		return err
	}
	state := current.State()
	if state == ledger.Queued {
		w.reporter.Note(report.Noticef("%s is in the merge queue already", phrase.Quote(current.Request.Link)))
	} else if state != ledger.Merged {
		if state, err = mergeIfAgreed(ctx, w, method); err != nil {
			return err
		}
	}
	if state != ledger.Merged {
		return nil
	}
	if err := tasks.Look(ctx); err != nil {
		w.reporter.Note(report.Noticef("could not fetch, so the next turn goes to a fresh base: %s", phrase.ErrorText(err)))
		return nil
	}
	return w.withRepoLock(ctx, true, func(w *lockedJob) error {
		_, err := prFlow{}.move(ctx, w)
		return err
	})
}

func mergeIfAgreed(ctx context.Context, w *worktreeJob, method MergeMethod) (ledger.TaskState, error) {
	if err := checkNothingWaits(ctx, w); err != nil {
		return "", err
	}
	merge, err := conclude.PlanMerge(ctx, w.tasks(), method)
	if err != nil {
		return "", err
	}
	decision := Decision{Verb: "task merge", Command: "task merge", Effect: merge.String(), Covers: merge.Covers()}
	if method != "" {
		decision.Command += " --method " + string(method)
	}
	if err := w.job.Decide(ctx, w.tree.Repo.Top, decision); err != nil {
		return "", err
	}
	return merge.Run(ctx, w.tasks())
}

// checkNothingWaits refuses while a turn has work in the worktree that is still to be committed.
func checkNothingWaits(ctx context.Context, w *worktreeJob) error {
	statuses, err := w.job.Status(ctx, w.tree.Repo.Top)
	if err != nil {
		return err
	}
	waiting := statuses[0].Queued
	for _, held := range statuses[0].Held {
		if staysLocal := []hold.Reason{hold.SecretName, hold.AgentState, hold.Excluded, hold.Artifact, hold.TooLarge, hold.Submodule}; !slices.Contains(staysLocal, held.Reason) {
			waiting = append(waiting, held.Path)
		}
	}
	for _, turn := range statuses[0].Turns {
		waiting = append(waiting, turn.Paths...)
	}
	return conclude.Unpublished(waiting, w.reporter.Hints)
}

// refused makes a refusal part of the result, and returns any other error.
func refused(w *worktreeJob, consequence string, err error) error {
	refusal, ok := errors.AsType[conclude.Refusal](err)
	if !ok {
		return err
	}
	w.reporter.Answer(report.Problemf("%s: %v", consequence, refusal.Err).Hint(refusal.Remedy))
	return nil
}
