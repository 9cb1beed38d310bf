package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

type hookFlag struct {
	Hook string `placeholder:"HOST" help:"Take the session and directory from HOST's payload on stdin, and always exit 0."`
}

// sync runs a verb by hand, and prints its result. If that has no notes, it prints idle.
func (g *globals) sync(idle string, verb func(*app) (porcelain.Result, error)) error {
	if nested() {
		return g.print(os.Stdout, porcelain.Result{Worktrees: []*porcelain.Report{}})
	}
	a, err := g.open()
	if err != nil {
		return err
	}
	result, err := verb(a)
	if err != nil {
		render.Notes(os.Stderr, os.Stderr, result)
		return err
	}
	if idle != "" && !g.JSON && !slices.ContainsFunc(result.Worktrees, func(r *porcelain.Report) bool { return len(r.Notes) > 0 }) {
		fmt.Println(idle)
	}
	return g.print(os.Stdout, result)
}

func (g *globals) print(news io.Writer, result porcelain.Result) error {
	if !g.JSON {
		render.Notes(news, os.Stderr, result)
	} else if err := render.JSON(os.Stdout, result); err != nil {
		return err
	}
	return needsPersonIf(result.NeedsPerson())
}

type syncReadCmd struct{ hookFlag }

func (syncReadCmd) Help() string {
	return "Without --session every call pulls and starts afresh. With it, an open turn stays open.\n\n    hermes-git sync-read && make docs && hermes-git commit-turn"
}

func (c syncReadCmd) Run(ctx context.Context, g *globals) error {
	if c.Hook != "" {
		return serveHook(c.Hook, g.Dir, inHookProcess((*porcelain.Engine).SyncRead))
	}
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.SyncRead(ctx, a.caller()) })
}

type syncBaseCmd struct{ hookFlag }

func (c syncBaseCmd) Run(ctx context.Context, g *globals) error {
	if c.Hook != "" {
		return serveHook(c.Hook, g.Dir, inHookProcess((*porcelain.Engine).SyncBase))
	}
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.SyncBase(ctx, a.caller()) })
}

type commitFlags struct {
	Message string `short:"m" help:"The commit message."`
	NoPush  bool   `help:"Leave the commit local."`
}

type commitTurnCmd struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Commit exactly these files, whole."`
	All   bool     `help:"Commit every changed file, whole."`
	commitFlags
	DryRun bool `help:"Say what would be committed and held, and change nothing."`
	hookFlag
}

func (commitTurnCmd) Help() string {
	return "The filters apply to named files too.\n\n    hermes-git commit-turn\n    hermes-git commit-turn app.py -m 'Fix the total'"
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

type flushCmd struct {
	All bool `help:"Also take open and unfinished turns, and work held as shared, branch-changed or refused."`
	hookFlag
}

func (c flushCmd) Run(ctx context.Context, g *globals) error {
	if c.Hook != "" {
		return serveHook(c.Hook, g.Dir, inWorkerProcess([]string{"flush", fmt.Sprint("--all=", c.All)}))
	}
	return g.sync("nothing to flush", func(a *app) (porcelain.Result, error) { return a.engine.Flush(ctx, a.caller(), c.All) })
}

type proposeCmd struct {
	Branch string `arg:"" help:"The name of the new branch."`
}

func (proposeCmd) Help() string { return "    hermes-git propose fix/totals" }

func (c proposeCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Propose(ctx, a.caller(), c.Branch) })
}

type undoCmd struct{}

func (undoCmd) Help() string {
	return "An unpushed commit is reset, and its changes stay staged. A pushed one gets a revert commit, which is pushed."
}

func (undoCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Undo(ctx, a.caller()) })
}
