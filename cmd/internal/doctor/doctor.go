// Package doctor checks the settings and the hosts' hook entries.
package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/porcelain"
)

func passed(name, detail string) porcelain.Check {
	return porcelain.Check{Name: name, Detail: detail, Level: porcelain.OK}
}

func found(level porcelain.Level, name, detail, fix string) porcelain.Check {
	return porcelain.Check{Name: name, Detail: detail, Fix: fix, Level: level}
}

// Settings checks the values, the roots and the state directory.
func Settings(s *settings.Settings) []porcelain.Check {
	var checks []porcelain.Check
	for _, problem := range s.Problems {
		checks = append(checks, found(porcelain.Failure, "settings", render.Error(problem), "correct it, or remove it to get the default"))
	}
	for _, name := range s.Unknown {
		checks = append(checks, found(porcelain.Warning, "settings", render.Name(name)+" is no setting", "correct or remove it in "+s.File))
	}
	if !s.Options.Commit || !s.Options.Push {
		checks = append(checks, found(porcelain.Warning, "settings", "GIT_HOOK_COMMIT or GIT_HOOK_PUSH is off, so nothing is published", "unset it, also in "+s.File))
	}
	if len(checks) == 0 {
		checks = append(checks, passed("settings", "valid"))
	}
	if err := writable(s.Options.StateDir); err != nil {
		checks = append(checks, found(porcelain.Failure, "state", render.Error(err), "set XDG_STATE_HOME to a directory that you can write"))
	}
	return append(checks, roots(s.Options.Scope.Roots))
}

func writable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dir, "")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

func roots(entries []string) porcelain.Check {
	included := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return strings.HasPrefix(entry, "!") })
	if slices.ContainsFunc(included, func(entry string) bool {
		fixed, _ := doublestar.SplitPattern(entry + "/*")
		_, err := os.Stat(fixed)
		return err == nil
	}) {
		return passed("roots", render.Name(strings.Join(entries, ", ")))
	}
	return found(porcelain.Failure, "roots", "no enabled directory exists (GIT_HOOK_ROOTS is "+render.Name(strings.Join(entries, ":"))+")", "hermes-git enable DIR")
}

// Hosts checks the hook entries in every settings file that a host would read.
func Hosts(env hosts.Env, here install.Options, project string) []porcelain.Check {
	var checks []porcelain.Check
	var unwired []string
	wired := false
	profiles, active := hosts.HermesProfiles(env)
	for _, host := range hosts.All() {
		places := []hosts.Placement{{}, {Project: project}}
		for _, profile := range profiles {
			places = append(places, hosts.Placement{Profile: profile})
		}
		seen := map[string]bool{}
		for _, where := range places {
			target, err := host.Target(env, where)
			if err != nil || seen[target.Settings] {
				continue
			}
			seen[target.Settings] = true
			installed, problems := install.Inspect(target, here)
			if installed && host.Inspect != nil {
				problems = append(problems, host.Inspect(env, target)...)
			}
			command := "hermes-git install " + host.Name
			checks = append(checks, describe(host.Name, command, where, problems)...)
			_, err = os.Stat(filepath.Dir(target.Settings))
			switch wired = wired || installed; {
			case installed && len(problems) == 0:
				checks = append(checks, passed(host.Name, "hooks are in "+render.Name(target.Settings)))
			case !installed && where.Profile != "" && where.Profile == active:
				checks = append(checks, found(porcelain.Warning, host.Name, "the active profile has no hooks, and inherits none", command+flags(where)))
			case !installed && err == nil && where == hosts.Placement{}:
				unwired = append(unwired, command)
			}
		}
	}
	switch {
	case !wired && len(unwired) > 0:
		checks = append(checks, found(porcelain.Failure, "hosts", "no agent calls hermes-git", strings.Join(unwired, ", or: ")))
	case !wired:
		checks = append(checks, found(porcelain.Warning, "hosts", "no agent was found", "hermes-git install "+strings.Join(hosts.Names(), "|")))
	case len(unwired) > 0:
		checks = append(checks, found(porcelain.Warning, "hosts", "not every agent here calls hermes-git", strings.Join(unwired, " && ")))
	}
	return checks
}

func describe(host, command string, where hosts.Placement, problems []install.Problem) []porcelain.Check {
	var checks []porcelain.Check
	for _, problem := range problems {
		level := porcelain.Failure
		if problem.Warning {
			level = porcelain.Warning
		}
		checks = append(checks, found(level, host, problem.What, strings.ReplaceAll(problem.Fix, command, command+flags(where))))
	}
	return checks
}

func flags(where hosts.Placement) string {
	switch {
	case where.Project != "":
		return " --project"
	case where.Profile != "":
		return " --profile " + render.Name(where.Profile)
	}
	return ""
}
