package main

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

type statusCmd struct {
	Check bool `help:"Exit 1 if anything needs a person."`
}

func (statusCmd) Help() string {
	return manual.Help("It also shows the branch, unfinished work and the last push failure. Outside a worktree it covers all that hermes-git has worked in.",
		"hermes-git status", "hermes-git status --check --json")
}

func (c statusCmd) Run(ctx context.Context, a *app) error {
	statuses, err := a.engine.Status(ctx, a.dir)
	if err != nil {
		return err
	}
	fails := c.Check && slices.ContainsFunc(statuses, func(s porcelain.Status) bool { return s.NeedsPerson })
	return a.emit(map[string]any{"worktrees": statuses}, fails, func() { render.Status(styled(os.Stdout), statuses, time.Now()) })
}
