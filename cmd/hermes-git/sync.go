package main

import (
	"context"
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
