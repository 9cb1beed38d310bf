package main

import (
	"context"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

type resolveCmd struct{}

func (resolveCmd) Help() string {
	return manual.Help("Where a task's own branch has nothing new, it merges the task's target in. After the task's merge, it takes the later work to the target. If the turns' files get no conflict marker, their work is pushed at once. Otherwise it is held, and lands with the turn or the commit-turn that removes the last marker. No merge or rebase is left in progress.",
		"hermes-git resolve")
}

func (resolveCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("nothing to resolve", func(a *app) (porcelain.Result, error) { return a.engine.Resolve(ctx, a.caller()) })
}
