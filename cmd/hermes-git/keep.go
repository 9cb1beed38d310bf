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
