package doctor

import (
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

// Hosts checks the hook entries and plugins in every place where a host would read them.
func Hosts(env hosts.Env, here install.Options, project, stateDir string) []porcelain.Diagnosis {
	var checks []porcelain.Diagnosis
	var wired, unwired []string
	for _, host := range hosts.All() {
		ofHost, installed := checkHost(host, env, here, project)
		checks = append(checks, ofHost...)
		if installed {
			wired = append(wired, host.Name)
		} else if host.InUse(env) {
			unwired = append(unwired, host.Name)
		}
	}
	switch {
	case len(wired) == 0 && len(unwired) > 0:
		checks = append(checks, found(porcelain.Failure, "hosts", "no agent calls hermes-git", installAll(unwired)))
	case len(wired) == 0:
		checks = append(checks, found(porcelain.Warning, "hosts", "no agent was found", installCommand(strings.Join(hosts.Names(), "|"))))
	case len(unwired) > 0:
		checks = append(checks, found(porcelain.Warning, "hosts", "not every agent here calls hermes-git", installAll(unwired)))
	}
	for _, stray := range hosts.Strays(stateDir) {
		if !slices.Contains(wired, stray.Sender) {
			checks = append(checks, found(porcelain.Warning, "hosts", render.Name(stray.String()), strayFix(stray.Sender)))
		}
	}
	return checks
}

func installCommand(host string) string { return "hermes-git install " + host }

func installAll(names []string) string {
	var commands []string
	for _, name := range names {
		if name == "hermes" {
			name += " --plugin"
		}
		commands = append(commands, installCommand(name))
	}
	return strings.Join(commands, " && ")
}

func strayFix(sender string) string {
	if slices.Contains(hosts.Names(), sender) {
		return installCommand(sender)
	}
	return "there is no adapter for it, so publish its work with: hermes-git safe-push"
}

// checkHost looks at the user's settings, the project's and each profile's.
func checkHost(host hosts.Host, env hosts.Env, here install.Options, project string) (checks []porcelain.Diagnosis, anyInstalled bool) {
	profiles, active := hosts.HermesProfiles(env)
	places := []hosts.Placement{{}, {Project: project}}
	for _, profile := range profiles {
		places = append(places, hosts.Placement{Profile: profile})
	}
	command, seen := installCommand(host.Name), map[string]bool{}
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
		works := installed && !slices.ContainsFunc(problems, func(p install.Problem) bool { return !p.Warning })
		switch {
		case works:
			checks = append(checks, passed(host.Name, "set up in "+render.Name(target.Settings)))
		case !installed && where.Profile != "" && where.Profile == active:
			checks = append(checks, found(porcelain.Warning, host.Name, "the active profile has no hooks, and inherits none", command+flags(where)))
		}
		checks = append(checks, describe(host.Name, command, where, problems)...)
		anyInstalled = anyInstalled || installed
	}
	if anyInstalled {
		checks = append(checks, checkSwitch(host, env, project)...)
	}
	return checks, anyInstalled
}

func describe(host, command string, where hosts.Placement, problems []install.Problem) []porcelain.Diagnosis {
	var checks []porcelain.Diagnosis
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
