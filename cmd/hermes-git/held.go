package main

import (
	"context"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

type keepCmd struct {
	Turn string `arg:"" optional:"" complete:"turn" help:"A turn's id. Default: the newest that waits."`
}

func (keepCmd) Help() string {
	return manual.Help("By hand the work is published at once. In an agent's shell, that session's unfinished work joins its open turn; for any other, it must ask a person first.",
		"hermes-git keep", "hermes-git keep k3f9")
}

func (c keepCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Keep(ctx, a.caller(), c.Turn) })
}

type allowCmd struct {
	Paths []string `arg:"" name:"path" complete:"file" help:"The files, or folders, whose findings are false."`
}

func (allowCmd) Help() string {
	return manual.Help("It adds a line for each finding to .pre-push-allowlist, and publishes those lines with the held work. An agent must ask a person first.",
		"hermes-git allow testdata/login.json")
}

func (c allowCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Allow(ctx, a.caller(), c.Paths) })
}

type resolveCmd struct{}

func (resolveCmd) Help() string {
	return manual.Help("Where a task's own branch has nothing new, it merges the task's target in. After the task's merge, it takes the later work to the target. If the turns' files get no conflict marker, their work is pushed at once. Otherwise it is held, and lands with the turn or the commit-turn that removes the last marker. No merge or rebase is left in progress.",
		"hermes-git resolve")
}

func (resolveCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("nothing to resolve", func(a *app) (porcelain.Result, error) { return a.engine.Resolve(ctx, a.caller()) })
}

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
