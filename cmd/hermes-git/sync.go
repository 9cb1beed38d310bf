package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

type syncReadCmd struct{ hookFlag }

func (syncReadCmd) Help() string {
	return manual.Help("The turn opens even if the pull cannot happen. Without --session every call pulls and starts afresh. With it, an open turn stays open.",
		"hermes-git sync-read; make docs && hermes-git commit-turn")
}

func (c syncReadCmd) Run(ctx context.Context, g *globals) error {
	if c.Hook != "" {
		return serveHook(c.Hook, g.Dir, inHookProcess((*porcelain.Engine).SyncRead))
	}
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.SyncRead(ctx, a.caller()) })
}

type syncBaseCmd struct{ hookFlag }

func (syncBaseCmd) Help() string {
	return manual.Help("Hooks run it before an agent spawns a sub-agent. A diverged branch is left alone, and so is one that is checked out in a dirty worktree.",
		"hermes-git sync-base")
}

func (c syncBaseCmd) Run(ctx context.Context, g *globals) error {
	if c.Hook != "" {
		return serveHook(c.Hook, g.Dir, inHookProcess((*porcelain.Engine).SyncBase))
	}
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.SyncBase(ctx, a.caller()) })
}

type flushCmd struct {
	All bool `help:"Also take open and unfinished turns, and work held as shared, branch-changed or refused."`
	hookFlag
}

func (flushCmd) Help() string {
	return manual.Help("Run it once the cause of a hold or of a failed push is gone.", "hermes-git flush", "hermes-git flush --all")
}

func (c flushCmd) Run(ctx context.Context, g *globals) error {
	if c.Hook != "" {
		return serveHook(c.Hook, g.Dir, inWorkerProcess([]string{"flush", fmt.Sprint("--all=", c.All)}))
	}
	return g.sync("nothing to flush", func(a *app) (porcelain.Result, error) { return a.engine.Flush(ctx, a.caller(), c.All) })
}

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
