package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

type commitFlags struct {
	Message string `short:"m" placeholder:"TEXT" help:"The commit message."`
	NoPush  bool   `help:"Leave the commit local."`
}

type commitTurnCmd struct {
	Paths []string `arg:"" optional:"" name:"path" complete:"file" help:"Commit exactly these files, whole, and leave the rest of the turn unfinished."`
	All   bool     `help:"Commit every changed file, whole."`
	commitFlags
	DryRun bool `help:"Say what would be committed and held, and change nothing."`
	hookFlag
}

func (commitTurnCmd) Help() string {
	return manual.Help("The filters apply to named files too.", "hermes-git commit-turn --dry-run", "hermes-git commit-turn app.py -m 'Fix the total'")
}

func (c commitTurnCmd) Validate() error {
	if c.All && len(c.Paths) > 0 {
		return errors.New("give either --all or paths")
	}
	return nil
}

func (c commitTurnCmd) Run(ctx context.Context, g *globals) error {
	if c.Hook != "" {
		return serveHook(c.Hook, g.Dir, inWorkerProcess(append([]string{
			"commit-turn", "--message=" + c.Message,
			fmt.Sprint("--all=", c.All), fmt.Sprint("--no-push=", c.NoPush), fmt.Sprint("--dry-run=", c.DryRun), "--",
		}, c.Paths...)))
	}
	return g.sync("nothing to commit", func(a *app) (porcelain.Result, error) {
		return a.engine.CommitTurn(ctx, a.caller(), porcelain.CommitOptions{Paths: c.Paths, All: c.All, Message: c.Message, NoPush: c.NoPush, DryRun: c.DryRun})
	})
}
