package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/doctor"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

type statusCmd struct {
	Check bool `help:"Exit 1 if anything needs a person."`
}

func (statusCmd) Help() string {
	return "Outside a worktree it shows all that hermes-git has worked in."
}

func (c statusCmd) Run(ctx context.Context, g *globals) error {
	a, err := g.open()
	if err != nil {
		return err
	}
	statuses, err := a.engine.Status(ctx, a.dir)
	if err != nil {
		return err
	}
	if g.JSON {
		err = render.JSON(os.Stdout, struct {
			Worktrees []porcelain.Status `json:"worktrees"`
		}{statuses})
	} else {
		render.Status(os.Stdout, statuses)
	}
	if err != nil {
		return err
	}
	return needsPersonIf(c.Check && slices.ContainsFunc(statuses, func(s porcelain.Status) bool { return s.NeedsPerson }))
}

type logCmd struct {
	Lines  int  `short:"n" default:"50" help:"How many of the latest entries to show."`
	Follow bool `short:"f" help:"Keep showing new entries. With --json, each is an object on its own line."`
}

func (c logCmd) Validate() error {
	if c.Lines < 0 {
		return errors.New("-n must not be negative")
	}
	return nil
}

// Run tolerates bad settings, since the log is where hooks report them.
func (c logCmd) Run(g *globals) error {
	a, err := g.openAnyway()
	if err != nil {
		return err
	}
	reader := a.engine.ReadLog()
	for first := true; first || c.Follow; first = false {
		entries, err := reader.Next()
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(entry ledger.Entry) bool {
			return g.Session != "" && !strings.HasSuffix("/"+entry.Session, "/"+g.Session)
		})
		if first {
			entries = entries[max(0, len(entries)-c.Lines):]
		}
		if err := c.print(g, entries); err != nil {
			return err
		}
		if c.Follow {
			time.Sleep(200 * time.Millisecond)
		}
	}
	return nil
}

func (c logCmd) print(g *globals, entries []ledger.Entry) error {
	if g.JSON && !c.Follow {
		return render.JSON(os.Stdout, struct {
			Entries []ledger.Entry `json:"entries"`
		}{append([]ledger.Entry{}, entries...)})
	}
	for _, entry := range entries {
		if !g.JSON {
			render.LogEntry(os.Stdout, entry)
		} else if err := render.JSON(os.Stdout, entry); err != nil {
			return err
		}
	}
	return nil
}

type doctorCmd struct{}

func (doctorCmd) Run(ctx context.Context, g *globals) error {
	a, err := g.openAnyway()
	if err != nil {
		return err
	}
	binary, err := calledAs()
	if err != nil {
		return err
	}
	project, _ := a.top(a.dir)
	// Hooks have no terminal, so the remote is tried without one.
	a.settings.Options.Git.Interactive = false
	checks := slices.Concat(
		doctor.Settings(a.settings),
		doctor.Hosts(hostEnv(a.settings, a.dir), binary, project),
		porcelain.New(a.settings.Options).Diagnose(ctx, a.dir),
	)
	healthy := !slices.ContainsFunc(checks, func(check porcelain.Check) bool { return check.Level == porcelain.Failure })
	if !g.JSON {
		render.Checks(os.Stdout, checks)
	} else if err := render.JSON(os.Stdout, struct {
		OK     bool              `json:"ok"`
		Checks []porcelain.Check `json:"checks"`
	}{healthy, checks}); err != nil {
		return err
	}
	return needsPersonIf(!healthy)
}
