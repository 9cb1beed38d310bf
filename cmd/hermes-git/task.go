package main

import (
	"context"
	"os"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

type taskCmd struct {
	Show   taskShowCmd   `cmd:"" default:"1" help:"Show the task that is checked out."`
	List   taskListCmd   `cmd:"" help:"List the repository's open tasks."`
	Switch taskSwitchCmd `cmd:"" help:"Go to another task."`
	Wait   taskWaitCmd   `cmd:"" help:"Wait for the checks, a comment or the task's end, and show the task."`
	Ready  taskReadyCmd  `cmd:"" help:"Lift the draft, or open a pull request where there is none."`
	Merge  taskMergeCmd  `cmd:"" help:"Merge the pull request, and go to a fresh base."`
}

func (taskCmd) Help() string {
	return manual.Help("A task is a branch, its pull request, and the branch that it is to be merged into. All worktrees of a repository share their tasks.",
		"hermes-git task", "hermes-git task list")
}

type taskShowCmd struct{}

func (taskShowCmd) Help() string {
	return manual.Help("It asks the remote and the forge. The word show can be left out.", "hermes-git task", "hermes-git task --json")
}

func (taskShowCmd) Run(ctx context.Context, a *app) error {
	return a.printTask(a.engine.Task(ctx, a.caller()))
}

// printTask prints the result alone where there is no task.
func (g *globals) printTask(task *porcelain.Task, result porcelain.Result, err error) error {
	switch {
	case err != nil:
		return err
	case task == nil:
		return g.print(os.Stdout, result)
	}
	defer printAside(result)
	return g.emit(task, result.NeedsPerson(), func() { render.Task(styled(os.Stdout), *task) })
}

type taskListCmd struct{}

func (taskListCmd) Help() string {
	return manual.Help("It asks which have ended, and names the worktree that has each checked out.", "hermes-git task list")
}

func (taskListCmd) Run(ctx context.Context, a *app) error {
	tasks, result, err := a.engine.Tasks(ctx, a.caller())
	if err != nil {
		return err
	}
	printAside(result)
	if a.JSON {
		return render.JSON(os.Stdout, map[string]any{"tasks": tasks})
	}
	return render.Tasks(os.Stdout, tasks)
}

type taskSwitchCmd struct {
	Name string `arg:"" help:"The task's branch, or its pull request's number."`
}

func (taskSwitchCmd) Help() string {
	return manual.Help("Like next, it takes along only uncommitted work, and unpushed commits stop it. If another worktree has the task, it names that.",
		"hermes-git task switch agent/round-totals", "hermes-git task switch 12")
}

func (c taskSwitchCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.SwitchTask(ctx, a.caller(), c.Name) })
}
