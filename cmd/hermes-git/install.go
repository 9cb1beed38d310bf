package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
)

type placeFlags struct {
	Host    string `arg:"" choices:"hosts" help:"One of ${hosts}."`
	DryRun  bool   `help:"Show the change as a diff, and write nothing."`
	Project bool   `help:"Use this project's settings, not the user's."`
	Profile string `placeholder:"NAME" help:"Use a Hermes profile."`
}

// change plans an edit of a host's settings, and applies it unless this is a dry run.
func (f placeFlags) change(a *app, webhook string, planner func(install.Target, install.Options) (*install.Plan, error)) (hosts.Host, *setupOutcome, error) {
	host, err := hosts.Find(f.Host)
	if err != nil {
		return host, nil, err
	}
	where := hosts.Placement{Profile: f.Profile}
	if f.Project {
		if where.Project, err = a.top(a.dir); err != nil {
			return host, nil, err
		}
	}
	target, targetErr := host.Target(hostEnv(a.settings, a.dir), where)
	binary, binaryErr := calledAs()
	if err := errors.Join(targetErr, binaryErr); err != nil {
		return host, nil, err
	}
	plan, err := planner(target, install.Options{Binary: binary, Webhook: webhook})
	if err != nil {
		return host, nil, err
	}
	outcome := &setupOutcome{Changed: append([]string{}, plan.Files()...), Roots: a.settings.Options.Scope.Roots}
	switch {
	case len(outcome.Changed) == 0:
		outcome.say("Nothing to change in %s.", render.Name(target.Settings))
	case f.DryRun:
		outcome.Diff = plan.Diff()
		outcome.say("This was a dry run: nothing was written.")
	default:
		err = plan.Apply()
		for _, file := range outcome.Changed {
			if plan.Removes(file) {
				outcome.say("Removed %s", render.Name(file))
			} else {
				outcome.say("Wrote %s", render.Name(file))
			}
		}
	}
	return host, outcome, err
}

// calledAs is the binary's absolute path with symlinks unresolved, so that hooks follow an upgrade.
func calledAs() (string, error) {
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		return os.Executable()
	}
	return filepath.Abs(path)
}

type installCmd struct {
	placeFlags
	Webhook string `placeholder:"URL" help:"Have Hermes send its events to hermes-git serve at URL, in place of the hooks."`
}

func (installCmd) Help() string {
	return manual.Help("No other byte of the agent's settings changes.", "hermes-git install claude --dry-run", "hermes-git install hermes --profile work")
}

func (c installCmd) Run(g *globals) error {
	a, err := g.open()
	if err != nil {
		return err
	}
	host, outcome, err := c.change(a, c.Webhook, install.Install)
	if err != nil {
		return err
	}
	if c.DryRun {
		return outcome.print(g)
	}
	outcome.say("\nEnabled directories: %s", describeRoots(outcome.Roots))
	outcome.say("\nNext:\n  - To sync a worktree elsewhere, run there: hermes-git enable")
	if _, active := hosts.HermesProfiles(hostEnv(a.settings, a.dir)); host.Name == "hermes" && c.Profile == "" && active != "" && filepath.Base(a.settings.HermesHome) != active {
		outcome.say("  - The active profile inherits no hooks. Run: hermes-git install hermes --profile %s", render.Name(active))
	}
	if c.Webhook != "" {
		outcome.say("  - Give Hermes and hermes-git the same GIT_HOOK_WEBHOOK_SECRET, and start: hermes-git serve")
	}
	outcome.say("  - %s\n  - Check it all with: hermes-git doctor", host.Next)
	return outcome.print(g)
}

func describeRoots(roots []string) string {
	if len(roots) == 0 {
		return "none"
	}
	return render.Name(strings.Join(roots, ", "))
}

type uninstallCmd struct {
	placeFlags
	// Webhook lets install's command line serve here too. Entries of both kinds go in any case.
	Webhook string `hidden:""`
}

func (uninstallCmd) Help() string {
	return manual.Help("Give the --project or --profile that install had.", "hermes-git uninstall claude", "hermes-git uninstall hermes --profile work")
}

func (c uninstallCmd) Run(g *globals) error {
	a, err := g.openAnyway()
	if err != nil {
		return err
	}
	_, outcome, err := c.change(a, c.Webhook, install.Uninstall)
	if err != nil {
		return err
	}
	return outcome.print(g)
}
