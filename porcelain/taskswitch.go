package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

// SwitchTask goes to a task by its branch or its pull request's number, with only the uncommitted work, and pulls there.
func (e *Engine) SwitchTask(ctx context.Context, c Caller, name string) (Result, error) {
	return e.leaveTask(ctx, c, func(w *lockedJob) error {
		if arrived, err := w.proposer().GoTo(ctx, name); err != nil || !arrived {
			return err
		}
		if answered, _, err := flowOf(w.opts).fetch(ctx, w.worktreeJob); err != nil || !answered {
			return err
		}
		_, err := flowOf(w.opts).move(ctx, w)
		return err
	})
}

// leaveTask first opens a pull request that is owed, since no later turn end will come by this branch to try again.
func (e *Engine) leaveTask(ctx context.Context, c Caller, leave func(*lockedJob) error) (Result, error) {
	j, w, err := e.begin(c)
	if err == nil {
		err = w.openRequest(ctx, publishing{}, push.Outcome{})
	}
	if err == nil {
		err = w.withRepoLock(ctx, true, leave)
	}
	if err != nil {
		return Result{}, err
	}
	return j.result(ctx), nil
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
