package main

import (
	"context"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

type proposeCmd struct {
	Branch string `arg:"" optional:"" help:"The name of the new branch. Default: GIT_HOOK_BRANCH, filled in from the work's subject."`
	PR     bool   `name:"pr" help:"Also open a draft pull request, as the pr flow always does."`
}

func (proposeCmd) Help() string {
	return manual.Help("It creates the branch at HEAD, switches to it, and prints the pull request link if there is one. The old branch gives up the turns' unpushed commits, and never a person's. In the pr flow, from a task that is pushed and open, the new one is stacked on it.",
		"hermes-git propose fix/totals", "hermes-git propose --pr")
}

func (c proposeCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) {
		return a.engine.Propose(ctx, a.caller(), porcelain.ProposeOptions{Branch: c.Branch, PullRequest: c.PR})
	})
}

type nextCmd struct{}

func (nextCmd) Help() string {
	return manual.Help("It fetches the default branch and switches to it, with the uncommitted work and no commit. Unpushed commits stop it, unless the task is merged, closed or gone from the remote.",
		"hermes-git next")
}

func (nextCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Next(ctx, a.caller()) })
}
