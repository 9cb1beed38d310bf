package porcelain

import (
	"cmp"
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

// Task is a Branch that is to be merged into a Target. It has a Title, a State, the Number and link of
// its PullRequest, how far it is Behind, whether and where it has a Conflict, and its Worktree if any.
type Task = task.View

// Task asks the remote and the forge about the task that is checked out. It is nil if there is none, and the result then says so.
func (e *Engine) Task(ctx context.Context, c Caller) (*Task, Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return nil, Result{}, err
	}
	view, err := lookAtTask(ctx, w.tasks())
	return view, j.result(ctx), err
}

func lookAtTask(ctx context.Context, tasks *task.Watcher) (*Task, error) {
	if err := tasks.Look(ctx); err != nil {
		tasks.Reporter.Note(report.Problemf("could not fetch, so this is what was last learned: %s", phrase.ErrorText(err)).Hint(tasks.Reporter.Hints.Again(err, "", "task")))
	}
	current, err := tasks.Current(ctx)
	if err != nil {
		return nil, err
	}
	if !current.IsTask {
		tasks.Reporter.Note(report.Problemf("%s is no task's branch", phrase.Quote(cmp.Or(current.Head.Branch, "a detached HEAD"))).
			Hint("to see the open tasks, run: " + tasks.Reporter.Hints.Command("task list")))
		return nil, nil
	}
	view, err := tasks.View(ctx, current, tasks.Tree.Repo.Top)
	return &view, err
}

// Tasks lists the repository's open tasks, as last learned.
func (e *Engine) Tasks(ctx context.Context, c Caller) ([]Task, error) {
	_, w, err := e.begin(c)
	if err != nil {
		return nil, err
	}
	tasks := w.tasks()
	open, err := tasks.Open(ctx)
	if err != nil {
		return nil, err
	}
	worktrees, err := w.tree.Repo.BranchesInUse(ctx)
	views := make([]Task, len(open))
	for i := 0; i < len(open) && err == nil; i++ {
		views[i], err = tasks.View(ctx, open[i], worktrees[open[i].Head.Branch])
	}
	return views, err
}

// describeTask goes by what was last learned.
func (s *Status) describeTask(ctx context.Context, tasks *task.Watcher) {
	current, err := tasks.Current(ctx)
	if err != nil || !current.IsTask {
		return
	}
	s.Base, s.stuckOnTask = current.Base.Branch, current.Stuck != ""
	for _, note := range current.Notes() {
		tasks.Reporter.Note(note)
	}
	if note, stands := tasks.Conflict(ctx, current); stands {
		s.Conflict = true
		tasks.Reporter.Note(note)
	}
}
