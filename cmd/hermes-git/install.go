package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

type installCmd struct {
	Host string `arg:"" optional:"" choices:"hosts" help:"One of ${hosts}. Default: every one whose settings folder exists."`
	placeFlags
	Plugin  bool   `help:"Give Hermes a plugin in place of the hooks. It also works in the TUI and the desktop app, shows notes, and adds /git."`
	Webhook string `placeholder:"URL" help:"Have Hermes send its events to hermes-git serve at URL, in place of the hooks."`
}

func (installCmd) Help() string {
	return manual.Help("No other byte of the agent's settings changes.",
		"hermes-git install", "hermes-git install claude --dry-run", "hermes-git install hermes --plugin --profile work")
}

func (c installCmd) Run(a *app) error {
	chosen, err := c.hosts(a)
	if err != nil {
		return err
	}
	outcome := &setupOutcome{Changed: []string{}, Roots: a.settings.Options.Scope.Roots}
	plans, failures := c.plans(a, chosen)
	var steps []string
	for _, plan := range plans {
		if err := c.apply(plan.changes, plan.target, outcome); err != nil {
			failures = append(failures, err)
			continue
		}
		outcome.Hosts, steps = append(outcome.Hosts, plan.target.Host), append(steps, plan.next...)
	}
	if len(outcome.Hosts) == 0 {
		return errors.Join(failures...)
	}
	if !c.DryRun {
		outcome.say("\nSet up: %s", strings.Join(outcome.Hosts, ", "))
		outcome.say("Enabled directories: %s", describeRoots(outcome.Roots))
		outcome.next = slices.Concat([]string{"To sync a worktree elsewhere, run there: hermes-git enable"}, steps, []string{"Check it all with: hermes-git doctor"})
	}
	return outcome.print(a, failures)
}

// hosts returns the host that was named, or else those that are found.
func (c installCmd) hosts(a *app) ([]hosts.Host, error) {
	if c.Host != "" {
		host, err := hosts.Find(c.Host)
		return []hosts.Host{host}, err
	}
	if found := c.found(a); len(found) > 0 {
		return found, nil
	}
	return nil, fmt.Errorf("found no agent to set up\nhint: name one: hermes-git install %s", strings.Join(hosts.Names(), "|"))
}

// found returns the hosts that are in use here, and that the flags can apply to.
func (c installCmd) found(a *app) []hosts.Host {
	return slices.DeleteFunc(hosts.All(), func(host hosts.Host) bool {
		_, err := c.target(a, host)
		return err != nil || !host.InUse(hostEnv(a.settings, a.dir))
	})
}

// hostPlan is what it takes to set up one host.
type hostPlan struct {
	target  install.Target
	changes *install.Plan
	// next is what is then left for the person to do.
	next []string
}

// plans goes on after a failure, so that one agent's broken settings do not keep the others from being set up.
func (c installCmd) plans(a *app, chosen []hosts.Host) (plans []hostPlan, failures []error) {
	for _, host := range chosen {
		if plan, err := c.plan(a, host); err != nil {
			failures = append(failures, err)
		} else {
			plans = append(plans, plan)
		}
	}
	return plans, failures
}

func (c installCmd) plan(a *app, host hosts.Host) (hostPlan, error) {
	target, targetErr := c.target(a, host)
	binary, binaryErr := calledAs()
	if err := errors.Join(targetErr, binaryErr); err != nil {
		return hostPlan{}, err
	}
	options := install.Options{Binary: binary}
	isHermes := target.Layout == install.Hermes
	if isHermes || c.Host != "" {
		options.Plugin, options.Webhook = c.Plugin, c.Webhook
	}
	if c.Host == "" {
		options = install.DefaultMode(target, options)
	}
	var next []string
	if isHermes {
		next = c.hermesSteps(a, options)
	}
	if target.Shared && !install.IsOnPath() {
		next = append(next, "Put hermes-git on your PATH, where a project's settings look for it.")
	}
	changes, err := install.Install(target, options)
	return hostPlan{target, changes, append(next, host.Next)}, err
}

func (c installCmd) hermesSteps(a *app, options install.Options) []string {
	var steps []string
	command := "hermes-git install hermes"
	switch {
	case options.Plugin:
		command += " --plugin"
	case options.Webhook != "":
		steps = append(steps, "Give Hermes and hermes-git the same GIT_HOOK_WEBHOOK_SECRET, and start: hermes-git serve")
	default:
		steps = append(steps, "Hermes shows no notes from shell hooks, and its TUI and desktop app run none. For those, add --plugin.")
	}
	_, active := hosts.HermesProfiles(hostEnv(a.settings, a.dir))
	if c.Profile == "" && active != "" && filepath.Base(a.settings.HermesHome) != active {
		steps = append(steps, fmt.Sprintf("The active profile inherits no hooks. Run: %s --profile %s", command, render.Name(active)))
	}
	return steps
}

func describeRoots(roots []string) string {
	if len(roots) == 0 {
		return "none"
	}
	return render.Name(strings.Join(roots, ", "))
}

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
