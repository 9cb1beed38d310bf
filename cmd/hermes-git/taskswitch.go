package main

import (
	"context"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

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
