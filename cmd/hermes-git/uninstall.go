package main

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

type uninstallCmd struct {
	Host string `arg:"" choices:"hosts" help:"One of ${hosts}."`
	placeFlags
}

func (uninstallCmd) Help() string {
	return manual.Help("Give the --project or --profile that install had.", "hermes-git uninstall claude", "hermes-git uninstall hermes --profile work")
}

func (c uninstallCmd) Run(ctx context.Context, a lenientApp) error {
	host, err := hosts.Find(c.Host)
	if err != nil {
		return err
	}
	target, targetErr := c.target(a.app, host)
	binary, binaryErr := calledAs()
	if err := errors.Join(targetErr, binaryErr); err != nil {
		return err
	}
	plan, err := install.Uninstall(target, install.Options{Binary: binary})
	if err != nil {
		return err
	}
	if files := plan.Files(); len(files) > 0 && !c.DryRun {
		d := porcelain.Decision{Verb: "uninstall", Command: "uninstall " + host.Name, Effect: "take the hooks out of " + render.Name(target.Settings), Covers: files}
		if err := a.engine.Decide(ctx, a.dir, d); err != nil {
			return err
		}
	}
	outcome := &setupOutcome{Changed: []string{}, Roots: a.settings.Options.Scope.Roots}
	if err := c.apply(plan, target, outcome); err != nil {
		return err
	}
	return outcome.print(a.app, nil)
}
