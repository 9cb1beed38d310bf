package porcelain

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/feedback"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (w *worktreeJob) listener() *feedback.Listener {
	return &feedback.Listener{Tasks: w.tasks(), Session: w.session, Reporter: w.reporter, Redact: w.tree.Redact, Reviewers: w.opts.Reviewers}
}

// Listen asks the forge about the tasks in Outcome.Listen, and leaves the session its notes. No hook should wait for it.
func (e *Engine) Listen(ctx context.Context, outcome Outcome) error {
	j := e.newJob(outcome.Dir)
	// The host may be deleting the worktree by now.
	j.tidying = true
	if err := j.session.Load(outcome.Session); err != nil {
		return err
	}
	for _, w := range j.sitesAt(outcome.Listen) {
		w.reporter.Failed("follow the pull request", w.listener().Listen(ctx))
	}
	return nil
}

// inReview lists the worktrees where this job has fetched a task that has an open pull request.
func (j *job) inReview(ctx context.Context) (tops []string) {
	for _, w := range j.worktrees {
		if !w.fetched || w.opts.Flow != PRFlow {
			continue
		}
		if c, err := w.tasks().Current(ctx); err == nil && c.Request.Number != 0 && !c.Over() {
			tops = append(tops, w.tree.Repo.Top)
		}
	}
	return tops
}

// passOnFeedback tells a session what another's fetch has learned, since that fetch spares it its own.
func (j *job) passOnFeedback(ctx context.Context) {
	for _, w := range j.worktrees {
		if w.opts.Flow == PRFlow {
			w.reporter.Failed("pass on the review", w.listener().Tell(ctx, time.Now().Add(-w.opts.PullEvery)))
		}
	}
}

// stillFails reports whether the commit of a note about failed checks is still the task's, and still has one.
func (e *Engine) stillFails(ctx context.Context, subject ledger.NoteTopic) bool {
	w := e.newJob("/").enabledAt(string(subject.Worktree))
	if w == nil {
		return false
	}
	c, err := w.tasks().Current(ctx)
	return err != nil || c.Feedback().Commit == subject.Commit && len(c.Feedback().ChecksIn(ledger.CheckFailed)) > 0
}

// tellTasks lets the model know which task its work would join, in each worktree that the event has to do with.
func (j *job) tellTasks(ctx context.Context, ev Event) {
	when := task.MidTurn
	switch {
	case j.session.Parent != "", ev.Late:
		return
	case ev.Compacted:
		when = task.AfterCompaction
	case ev.Kind == TurnStart:
		when = task.AtPrompt
	case ev.Kind != BeforeTool:
		return
	}
	if when != task.MidTurn {
		j.visited()
	}
	for _, w := range j.worktrees {
		if w.opts.Flow == PRFlow && w.opts.Commit {
			w.reporter.Failed("tell which task is checked out", w.tasks().TellSession(ctx, when))
		}
	}
}
