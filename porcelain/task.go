package porcelain

import (
	"cmp"
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/feedback"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

// Task is a Branch that is to be merged into a Target. It has a Title, a State, the Number and link of
// its PullRequest, how far it is Behind, whether and where it has a Conflict, its Checks and Comments, and its Worktree if any.
type Task = task.View

// Task asks the remote and the forge about the task that is checked out. It is nil if there is none, and the result then says so.
func (e *Engine) Task(ctx context.Context, c Caller) (view *Task, result Result, err error) {
	result, err = e.byHand(ctx, c, func(w *worktreeJob) error {
		current, err := lookAtTask(ctx, w)
		if err == nil && current.IsTask {
			askForFeedback(ctx, w)
			view, err = viewOf(ctx, w, current.Head.Branch)
		}
		return err
	})
	return view, result, err
}

// lookAtTask tells the caller if that fails, or if there is no task.
func lookAtTask(ctx context.Context, w *worktreeJob) (task.Current, error) {
	tasks, hints := w.tasks(), w.reporter.Hints
	if err := tasks.Look(ctx); err != nil {
		w.reporter.Answer(report.Problemf("could not fetch, so the task may have changed: %s", phrase.ErrorText(err)).Hint(hints.Again(err, "", "task")))
	}
	current, err := tasks.Current(ctx)
	if err == nil && !current.IsTask {
		w.reporter.Answer(report.Problemf("%s is no task's branch", phrase.Quote(cmp.Or(current.Head.Branch, "a detached HEAD"))).
			Hint("to see the open tasks, run: " + hints.Command("task list")))
	}
	return current, err
}

func askForFeedback(ctx context.Context, w *worktreeJob) {
	w.reporter.Show(Progress{Doing: "asking for checks and comments"})
	defer w.reporter.Show(Progress{})
	if _, err := w.listener().Ask(ctx); err != nil {
		w.reporter.Answer(feedback.Unfinished(err, w.reporter.Hints))
	}
}

func viewOf(ctx context.Context, w *worktreeJob, branch string) (*Task, error) {
	c, err := w.tasks().On(ctx, branch)
	if err != nil {
		return nil, err
	}
	view, err := w.tasks().View(ctx, c, w.tree.Repo.Top)
	return &view, err
}

// Tasks asks which of the repository's tasks have ended, and lists the others.
func (e *Engine) Tasks(ctx context.Context, c Caller) ([]Task, Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return nil, Result{}, err
	}
	tasks := w.tasks()
	if err := tasks.LookAtAll(ctx); err != nil {
		w.reporter.Answer(report.Noticef("could not fetch, so some tasks may have ended: %s", phrase.ErrorText(err)))
	}
	open, err := tasks.Open(ctx)
	if err != nil {
		return nil, Result{}, err
	}
	worktrees, err := w.tree.Repo.BranchesInUse(ctx)
	views := make([]Task, len(open))
	for i := 0; i < len(open) && err == nil; i++ {
		views[i], err = tasks.View(ctx, open[i], worktrees[open[i].Head.Branch])
	}
	return views, j.result(ctx), err
}

// describeTask goes by what was last learned.
func (s *Status) describeTask(ctx context.Context, tasks *task.Watcher) {
	current, err := tasks.Current(ctx)
	if err != nil || !current.IsTask {
		return
	}
	s.Base, s.stuckOnTask = current.Base.Branch, current.Stuck != ""
	s.Checks, s.Comments = current.Feedback().Checks, current.Feedback().Comments
	for _, note := range current.Notes() {
		tasks.Reporter.Note(note)
	}
	if note, stands := tasks.Conflict(ctx, current); stands {
		s.Conflict = true
		tasks.Reporter.Note(note)
	}
}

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
