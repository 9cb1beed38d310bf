package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

// setupOutcome is what init, install, uninstall, enable and disable have to say.
type setupOutcome struct {
	Changed []string `json:"changed"`
	Hosts   []string `json:"hosts,omitempty"`
	Diff    string   `json:"diff,omitempty"`
	Roots   []string `json:"roots"`
	Notes   []string `json:"notes"`
	// Only init sets these.
	Flow     porcelain.Flow        `json:"flow,omitempty"`
	Problems []porcelain.Diagnosis `json:"problems,omitempty"`
	// next is what is left for the person to do.
	next []string
}

func (o *setupOutcome) say(format string, args ...any) {
	o.Notes = append(o.Notes, fmt.Sprintf(format, args...))
}

// print ends the command. The failures are those of agents that could not be set up.
func (o *setupOutcome) print(a *app, failures []error) error {
	for _, failure := range failures {
		o.say("error: %s", render.Error(failure))
	}
	if len(o.next) > 0 {
		o.say("\nNext:\n  - %s", strings.Join(o.next, "\n  - "))
	}
	status := needsPersonIf(len(failures) > 0 || !isHealthy(o.Problems))
	if a.JSON {
		return cmp.Or(render.JSON(os.Stdout, o), status)
	}
	_, err := fmt.Println(o.Diff + strings.Join(o.Notes, "\n"))
	if len(o.Problems) > 0 {
		fmt.Println()
		render.Checks(styled(os.Stdout), o.Problems)
	}
	return cmp.Or(err, status)
}

type placeFlags struct {
	DryRun  bool   `help:"Show the change as a diff, and write nothing."`
	Project bool   `help:"Use this project's shared settings, which call hermes-git from PATH."`
	Profile string `placeholder:"NAME" help:"Use a Hermes profile."`
}

// target returns the settings that the flags choose among a host's.
func (f placeFlags) target(a *app, host hosts.Host) (install.Target, error) {
	where := hosts.Placement{Profile: f.Profile}
	if f.Project {
		var err error
		where.Project, err = a.top(a.dir)
		if err != nil {
			return install.Target{}, err
		}
	}
	return host.Target(hostEnv(a.settings, a.dir), where)
}

// apply makes a plan's changes, unless this is a dry run, and adds them to the outcome.
func (f placeFlags) apply(plan *install.Plan, target install.Target, outcome *setupOutcome) error {
	files := plan.Files()
	switch {
	case len(files) == 0:
		outcome.say("Nothing to change in %s.", render.Name(target.Settings))
	case f.DryRun:
		outcome.Diff += plan.Diff()
		outcome.say("This was a dry run: nothing was written for %s.", target.Host)
	default:
		if err := plan.Apply(); err != nil {
			return err
		}
		for _, file := range files {
			if plan.Removes(file) {
				outcome.say("Removed %s", render.Name(file))
			} else {
				outcome.say("Wrote %s", render.Name(file))
			}
		}
	}
	outcome.Changed = append(outcome.Changed, files...)
	return nil
}

// calledAs is the binary's absolute path with symlinks unresolved, so that hooks follow an upgrade.
func calledAs() (string, error) {
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		return os.Executable()
	}
	return filepath.Abs(path)
}
