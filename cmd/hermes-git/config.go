package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
)

type configCmd struct {
	Name   string  `arg:"" optional:"" choices:"settings" help:"A setting, such as flow for GIT_HOOK_FLOW."`
	Value  *string `arg:"" optional:"" help:"Its new value."`
	Global bool    `help:"Change it for all repositories, in config.env."`
	Unset  bool    `help:"Remove it."`
}

func (configCmd) Help() string {
	return manual.Help("The environment wins, then git's configuration, then config.env. The list says where each value comes from.",
		"hermes-git config", "hermes-git config flow pr", "hermes-git config check 'make test'", "hermes-git config --global --unset signoff")
}

func (c configCmd) Validate() error {
	if c.Unset && (c.Name == "" || c.Value != nil) {
		return errors.New("--unset takes a name, and no value")
	}
	return nil
}

// Run works despite bad settings, since it is the way to mend them.
func (c configCmd) Run(ctx context.Context, a lenientApp) error {
	if c.Value != nil || c.Unset {
		return c.change(ctx, a.app)
	}
	shown := a.here
	if c.Global {
		shown = a.settings
	}
	for _, problem := range shown.Problems {
		styled(os.Stderr).Say("warning: " + render.Error(problem))
	}
	if c.Name == "" {
		return listSettings(a.globals, shown.Values())
	}
	value, err := shown.Value(c.Name)
	if err != nil {
		return err
	}
	if a.JSON {
		return render.JSON(os.Stdout, value)
	}
	_, err = fmt.Println(value.Text)
	return err
}

func listSettings(g *globals, values []settings.Value) error {
	if g.JSON {
		return render.JSON(os.Stdout, map[string]any{"settings": values})
	}
	columns := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, value := range values {
		fmt.Fprintf(columns, "%s\t%s  (%s)\n", value.Name, render.Name(value.Text), render.Name(value.Origin))
	}
	return columns.Flush()
}

func (c configCmd) change(ctx context.Context, a *app) (err error) {
	change := settings.Change{Name: c.Name, Unset: c.Unset}
	if c.Value != nil {
		change.Text = *c.Value
	}
	if err := c.decide(ctx, a, change); err != nil {
		return err
	}
	switch repo, found := a.settings.Options.Git.Discover(filters.RealPath(a.dir)); {
	case c.Global:
		err = a.settings.SetForAll(change)
	case found:
		err = a.settings.SetFor(ctx, repo, change)
	default:
		err = fmt.Errorf("%s is %w\nhint: change to one, or add --global", render.Name(a.dir), porcelain.ErrNotWorktree)
	}
	if err != nil {
		return err
	}
	reloaded, err := loadSettings()
	if err != nil {
		return err
	}
	value, err := reloaded.At(ctx, a.dir).Value(c.Name)
	if err != nil {
		return err
	}
	if value.Overrides(c.Global) {
		styled(os.Stderr).Say(fmt.Sprintf("warning: %s is set in %s, which wins", value.Name, render.Name(value.Origin)))
	}
	return a.emit(value, false, func() {})
}

func (c configCmd) decide(ctx context.Context, a *app, change settings.Change) error {
	effect, err := a.here.Describe(change, c.Global)
	if err != nil || effect == "" {
		return err
	}
	d := porcelain.Decision{Verb: "config", Command: "config", Effect: effect, Covers: []string{effect + change.Text}}
	if c.Global {
		d.Command += " --global"
	}
	return a.engine.Decide(ctx, a.dir, d)
}
