package main

import (
	"context"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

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
