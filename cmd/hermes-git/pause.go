package main

import (
	"context"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

type pauseCmd struct{}

func (pauseCmd) Help() string {
	return manual.Help("Pulls go on, and each turn's work is held as paused, in all of the repository's worktrees. flush --all publishes what waits, and leaves the pause on.",
		"hermes-git pause")
}

func (pauseCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Pause(ctx, a.caller()) })
}

type resumeCmd struct{}

func (resumeCmd) Help() string {
	return manual.Help("An agent must ask a person first.", "hermes-git resume")
}

func (resumeCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Resume(ctx, a.caller()) })
}
