package main

import (
	"context"
	"fmt"
	"os"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
)

type rootArg struct {
	Target string `arg:"" optional:"" name:"dir" complete:"dir" help:"Default: the current worktree, or outside one the current directory."`
}

type enableCmd struct{ rootArg }

func (enableCmd) Help() string {
	return manual.Help("It edits GIT_HOOK_ROOTS in config.env.", "hermes-git enable", "hermes-git enable ~/code")
}

func (c enableCmd) Run(ctx context.Context, a *app) error { return c.set(ctx, a, true) }

type disableCmd struct{ rootArg }

func (disableCmd) Help() string {
	return manual.Help("A directory inside an enabled one becomes an exception to it.", "hermes-git disable ~/code/clients")
}

func (c disableCmd) Run(ctx context.Context, a *app) error { return c.set(ctx, a, false) }

func (c rootArg) set(ctx context.Context, a *app, enabled bool) error {
	dir := filters.StoredPath(a.path(c.Target))
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a directory\nhint: name a worktree, or a directory that holds some", render.Name(a.path(c.Target)))
	}
	top, _ := a.top(dir)
	if c.Target == "" {
		dir = top
	}
	if err := a.mayEnable(dir); enabled && err != nil {
		return err
	}
	if err := a.decideOnRoot(ctx, dir, enabled); err != nil {
		return err
	}
	if err := a.settings.SetEnabled(dir, enabled); err != nil {
		return err
	}
	reloaded, err := loadSettings()
	if err != nil {
		return err
	}
	outcome := &setupOutcome{Changed: []string{a.settings.File}, Roots: append([]string{}, reloaded.Options.Scope.Roots...)}
	if enabled {
		outcome.say("Enabled %s: agents' turns in the worktrees there are committed and pushed.", render.Name(dir))
	} else {
		outcome.say("Disabled %s.", render.Name(dir))
	}
	if top != dir {
		outcome.say("warning: that applies to worktrees under it, not to %s, which it is part of", render.Name(top))
	}
	a.warnOfOverriddenRoots(outcome)
	return outcome.print(a, nil)
}

func (a *app) mayEnable(dir string) error {
	scope := a.settings.Options.Scope
	scope.Roots = []string{dir}
	if scope.Verdict(dir) == filters.Enabled {
		return nil
	}
	return fmt.Errorf("%s cannot be enabled: Hermes' plugins, and system and temporary directories, are never synced\n"+
		"hint: for a trial outside the plugins, run with PROJECTS_ROOT=%s", render.Name(dir), commandLine([]string{dir}))
}

func (a *app) warnOfOverriddenRoots(outcome *setupOutcome) {
	if a.settings.RootsOverridden() {
		outcome.say("warning: GIT_HOOK_ROOTS is set in the environment, which overrides %s", render.Name(a.settings.File))
	}
}

func (a *app) decideOnRoot(ctx context.Context, dir string, enabled bool) error {
	if !a.settings.ChangesRoots(dir, enabled) {
		return nil
	}
	verb, effect := "disable", "stop syncing the worktrees there"
	if enabled {
		verb, effect = "enable", "have agents' turns there committed and pushed"
	}
	return a.engine.Decide(ctx, dir, porcelain.Decision{Verb: verb, Command: commandLine([]string{verb, dir}), Effect: effect})
}
