// Package doctor checks the settings and the hosts' hook entries.
package doctor

import (
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/porcelain"
)

func passed(name, detail string) porcelain.Diagnosis {
	return porcelain.Diagnosis{Name: name, Detail: detail, Level: porcelain.OK}
}

func found(level porcelain.Level, name, detail, fix string) porcelain.Diagnosis {
	return porcelain.Diagnosis{Name: name, Detail: detail, Fix: fix, Level: level}
}

// Settings checks the values, the roots and the state directory.
func Settings(s *settings.Settings) []porcelain.Diagnosis {
	var checks []porcelain.Diagnosis
	for _, problem := range s.Problems {
		checks = append(checks, found(porcelain.Failure, "settings", render.Error(problem), "correct it, or remove it to get the default"))
	}
	for _, entry := range s.Ignored {
		checks = append(checks, found(porcelain.Warning, "settings", render.Name(entry.Name)+" "+entry.Why, "correct or remove it in "+entry.File))
	}
	if !s.Options.Commit || !s.Options.Push {
		checks = append(checks, found(porcelain.Warning, "settings", "GIT_HOOK_COMMIT or GIT_HOOK_PUSH is off, so nothing is published", "hermes-git config shows where"))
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

// RootsCheck is the name of the check that some directory is enabled.
const RootsCheck = "roots"

func roots(entries []string) porcelain.Diagnosis {
	included := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return strings.HasPrefix(entry, "!") })
	if slices.ContainsFunc(included, func(entry string) bool {
		fixed, _ := doublestar.SplitPattern(entry + "/*")
		_, err := os.Stat(fixed)
		return err == nil
	}) {
		return passed(RootsCheck, render.Name(strings.Join(entries, ", ")))
	}
	return found(porcelain.Failure, RootsCheck, "no enabled directory exists (GIT_HOOK_ROOTS is "+render.Name(strings.Join(entries, ":"))+")", "in a project's worktree, run: hermes-git init")
}
