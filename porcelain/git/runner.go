// Package git is the only place where hermes-git starts git. It owns the
// environment, the deadlines and the parsing of git's output.
package git

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// NestedVariable is set for every process that git starts on our behalf, so that
// a user's hook which calls hermes-git again can be told from a new call.
const NestedVariable = "HERMES_GIT_NESTED"

// ErrMissing means that there is no git to run.
var ErrMissing = errors.New("git is not on PATH; install git 2.39 or later, or name its directory in GIT_HOOK_COMMIT_PATH")

// Runner holds what every git process has in common.
type Runner struct {
	// Env is the user's environment, as KEY=VALUE pairs.
	Env []string
	// FirstOnPath are directories to search before those of Env's PATH.
	FirstOnPath []string
	// Interactive lets git keep the terminal and ask for passphrases.
	Interactive bool
}

// Inherited, these would send git to another repository or change what a path means.
var misleadingVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
	"GIT_DIFF_OPTS", "GIT_REFLOG_ACTION", "GIT_CONFIG",
}

// environment relies on os/exec keeping the last value of a repeated variable.
func (r Runner) environment(extra []string) []string {
	var env []string
	if !r.Interactive {
		env = append(env, "SSH_ASKPASS_REQUIRE=never")
	}
	for _, pair := range r.Env {
		if name, _, _ := strings.Cut(pair, "="); !slices.Contains(misleadingVariables, name) {
			env = append(env, pair)
		}
	}
	// LANGUAGE turns translation off without changing the encoding that hooks see.
	env = append(env, "LANGUAGE=en", "GIT_EDITOR=:", NestedVariable+"=1",
		"PATH="+strings.Join(r.searchPath(), string(filepath.ListSeparator)))
	// A push sends the real objects, so those are the ones to read and scan.
	env = append(env, "GIT_NO_REPLACE_OBJECTS=1")
	if !r.Interactive {
		env = append(env, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
	}
	return append(env, extra...)
}

func (r Runner) searchPath() []string {
	return slices.Concat(r.FirstOnPath, filepath.SplitList(r.getenv("PATH")))
}

func (r Runner) getenv(name string) string {
	for _, pair := range slices.Backward(r.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Check fails if there is no git to run.
func (r Runner) Check() error {
	_, err := r.binary()
	return err
}

// binary passes over relative PATH entries, through which a repository could supply its own git.
func (r Runner) binary() (string, error) {
	for _, dir := range r.searchPath() {
		if file, err := exec.LookPath(filepath.Join(dir, "git")); err == nil && filepath.IsAbs(dir) {
			return file, nil
		}
	}
	return "", ErrMissing
}
