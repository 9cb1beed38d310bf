package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/when"
	"github.com/hermes-git/hermes-git/porcelain"
)

type turnsCmd struct {
	Paths []string `arg:"" optional:"" name:"path" complete:"file" help:"List only the turns that changed these files or folders."`
	Limit *int     `short:"n" name:"max-count" placeholder:"N" help:"List only the newest N."`
	Since string   `placeholder:"TIME" help:"List only the turns since a time, such as 2h, \"3 days ago\", yesterday or 2026-12-24."`
	All   bool     `help:"List the turns of every repository that hermes-git has worked in."`
	IDs   bool     `name:"ids" hidden:"" help:"Print only the ids, for completion."`
}

func (turnsCmd) Help() string {
	return manual.Help("A turn is recorded if it changed a file, whether it was published, held or interrupted. The newest comes first.",
		"hermes-git turns --since 2h", "hermes-git turns -n 5 src/app.py")
}

func (c turnsCmd) Validate() error {
	if c.Limit != nil && *c.Limit < 0 {
		return errors.New("-n must not be negative")
	}
	return nil
}

func (c turnsCmd) Run(ctx context.Context, a *app) error {
	opts, now := porcelain.TurnsOptions{Paths: c.Paths, All: c.All}, time.Now()
	if c.Since != "" {
		var err error
		opts.Since, err = when.Parse(c.Since, now)
		if err != nil {
			return fmt.Errorf("--since: %w", err)
		}
	}
	if c.Limit != nil {
		opts.Limit = max(*c.Limit, 1)
	}
	list, err := a.engine.Turns(ctx, a.dir, opts)
	if err != nil {
		return err
	}
	if c.Limit != nil && *c.Limit == 0 {
		list.Turns = list.Turns[:0]
	}
	if len(list.Damaged) > 0 {
		styled(os.Stderr).Say("hermes-git: passed over the damaged records of " + render.Name(strings.Join(list.Damaged, ", ")))
	}
	if len(list.Turns) > 0 && !c.IDs {
		return a.page(ctx, list, func(w render.Writer) { render.Turns(w, list.Turns, now) })
	}
	return a.emit(list, false, func() {
		for _, turn := range list.Turns {
			fmt.Println(turn.ID)
		}
	})
}

type showCmd struct {
	Turn string `arg:"" optional:"" complete:"turn" help:"An id from turns, one of its commits, or last, the default: this worktree's newest."`
	Stat bool   `help:"Count each file's lines, and show no diff."`
}

func (showCmd) Help() string {
	return manual.Help("Secrets are redacted, and files of which there is no copy are named.", "hermes-git show", "hermes-git show k3f9 --stat")
}

func (c showCmd) Run(ctx context.Context, a *app) error {
	turn, err := a.engine.Show(ctx, a.caller(), cmp.Or(c.Turn, porcelain.LastTurn), !c.Stat)
	if err != nil {
		return err
	}
	return a.page(ctx, porcelain.Timeline{Turns: []porcelain.Turn{turn}}, func(w render.Writer) { render.Turn(w, turn, c.Stat, time.Now()) })
}

type blameCmd struct {
	File  string   `arg:"" complete:"file" help:"A file of the worktree."`
	Lines []string `short:"L" name:"lines" sep:"none" placeholder:"START,END" help:"Blame only these lines, given as to git blame."`
}

func (blameCmd) Help() string {
	return manual.Help("It reads the commits' trailers, so it works in any clone. In the clone that made a task, it also sees through a squash merge.",
		"hermes-git blame src/app.py", "hermes-git blame -L 40,+10 src/app.py")
}

func (c blameCmd) Run(ctx context.Context, a *app) error {
	blame, err := a.engine.Blame(ctx, a.dir, c.File, c.Lines)
	if err != nil {
		return err
	}
	return a.page(ctx, blame, func(w render.Writer) { render.Blame(w, blame.Lines) })
}

type restoreCmd struct {
	Turn  string   `arg:"" complete:"turn" help:"An id from turns, one of its commits, or last: this worktree's newest."`
	Paths []string `arg:"" optional:"" name:"path" complete:"file" help:"Restore only these files or folders."`
	After bool     `help:"Put the turn's changes in, as after its worktree was deleted."`
	Force bool     `help:"Where a later change clashes, put back the whole file."`
}

func (restoreCmd) Help() string {
	return manual.Help("It brings back what the turn overwrote or deleted, and keeps later changes. It commits nothing, and drops the turn's queued work. It is recorded like a turn, so it can be restored itself.",
		"hermes-git restore last", "hermes-git restore k3f9 notes/draft.md", "hermes-git restore k3f9 --after")
}

func (c restoreCmd) Run(ctx context.Context, g *globals) error {
	if c.Turn == "" {
		return errNoTurn
	}
	return g.sync("", func(a *app) (porcelain.Result, error) {
		return a.engine.Restore(ctx, a.caller(), porcelain.RestoreOptions{Turn: c.Turn, Paths: c.Paths, After: c.After, Force: c.Force})
	})
}

// A script's empty variable must not stand for the newest turn.
var errNoTurn = errors.New("the turn is empty\nhint: name one by its id, or as last; hermes-git turns lists them")

type undoCmd struct {
	Turn *string `arg:"" optional:"" complete:"turn" help:"An id from turns, one of its commits, or last. Default: hermes-git's newest commit that is neither undone nor an undo."`
}

func (undoCmd) Help() string {
	return manual.Help("Unpushed commits at HEAD are reset, and their changes stay staged. Lower ones are taken out of the branch. Pushed ones get a revert commit, which is pushed.",
		"hermes-git undo", "hermes-git undo k3f9")
}

func (c undoCmd) Run(ctx context.Context, g *globals) error {
	if c.Turn != nil && *c.Turn == "" {
		return errNoTurn
	}
	name := *cmp.Or(c.Turn, new(string))
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.Undo(ctx, a.caller(), name) })
}
