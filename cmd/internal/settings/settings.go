// Package settings turns the environment and config.env into options.
package settings

import (
	"cmp"
	"errors"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
)

// Settings are all that a call is configured with.
type Settings struct {
	Options       porcelain.Options
	HookBudget    time.Duration
	Session       string
	DefaultTarget string
	WebhookSecret string

	Home, HermesHome string
	// File is the path of config.env, and Unknown the names in it that are no setting.
	File    string
	Unknown []string
	// Problems are the bad values, for which the defaults stand in.
	Problems []error

	env, file map[string]string
	used      map[string]bool
}

// Load reads the settings. It fails only if there is no home directory to keep state in.
func Load(environ []string) (*Settings, error) {
	s := &Settings{Options: porcelain.DefaultOptions(), env: map[string]string{}, used: map[string]bool{}}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		s.env[name] = value
	}
	if s.Home = s.env["HOME"]; !filepath.IsAbs(s.Home) {
		return nil, errors.New("HOME is not set to an absolute path")
	}
	s.File = filepath.Join(s.xdg("XDG_CONFIG_HOME", ".config"), "config.env")
	s.file, s.Problems = readFile(s.File, s.env)

	o := &s.Options
	o.StateDir = s.xdg("XDG_STATE_HOME", ".local/state")
	o.Git.Env, o.Git.FirstOnPath = environ, s.paths("GIT_HOOK_COMMIT_PATH")
	o.Username = cmp.Or(s.env["USER"], s.env["LOGNAME"])
	s.loadScope()

	o.Commit, o.Push = s.flag("GIT_HOOK_COMMIT", o.Commit), s.flag("GIT_HOOK_PUSH", o.Push)
	o.PullDirty, o.Replay = s.flag("GIT_HOOK_PULL_DIRTY", o.PullDirty), s.flag("GIT_HOOK_REPLAY", o.Replay)
	o.Trailer = s.flag("GIT_HOOK_TRAILER", o.Trailer)
	o.CommitMessage, o.CommitMessageCommand = s.text("GIT_HOOK_COMMIT_MSG"), s.text("GIT_HOOK_COMMIT_MSG_CMD")
	o.PullTimeout = s.seconds("GIT_HOOK_PULL_TIMEOUT_S", o.PullTimeout)
	o.PushTimeout = s.seconds("GIT_HOOK_PUSH_TIMEOUT_S", o.PushTimeout)
	o.CommitTimeout = s.seconds("GIT_HOOK_COMMIT_TIMEOUT_S", o.CommitTimeout)
	s.HookBudget = s.seconds("GIT_HOOK_HOOK_BUDGET_S", 20*time.Second)
	o.MaxFileBytes = int64(s.number("GIT_HOOK_MAX_FILE_MB", float64(o.MaxFileBytes>>20)) * (1 << 20))
	o.Exclude, o.Protected = s.globs("GIT_HOOK_EXCLUDE", nil), s.globs("GIT_HOOK_PROTECTED", nil)
	o.LocalBranches = s.globs("GIT_HOOK_LOCAL_BRANCHES", o.LocalBranches)
	o.BaseRemote, o.BaseBranch = s.text("GIT_HOOK_BASE_REMOTE"), s.text("GIT_HOOK_BASE_BRANCH")
	mixed := strings.ToLower(s.text("GIT_HOOK_MIXED"))
	if o.MixedWhole = mixed == "whole"; !o.MixedWhole && mixed != "hold" && mixed != "" {
		s.reject("GIT_HOOK_MIXED", "hold or whole")
	}
	s.Session, s.WebhookSecret = s.text("GIT_HOOK_SESSION"), s.text(secretName)
	s.DefaultTarget = ExpandHome(s.Home, s.text("GIT_HOOK_DEFAULT_TARGET"))

	for name := range s.file {
		if !s.used[name] && strings.HasPrefix(name, "GIT_HOOK_") {
			s.Unknown = append(s.Unknown, name)
		}
	}
	slices.Sort(s.Unknown)
	return s, nil
}

// LookUpUsername fills in the login name where the environment lacks it. That reads a file, so hooks do without.
func (s *Settings) LookUpUsername() {
	if s.Options.Username == "" {
		if current, err := user.Current(); err == nil {
			s.Options.Username = current.Username
		}
	}
}

func (s *Settings) loadScope() {
	s.HermesHome = s.path("HERMES_HOME", filepath.Join(s.Home, ".hermes"))
	workspaces := []string{filepath.Join(s.HermesHome, "projects"), filepath.Join(filters.HermesRoot(s.HermesHome), "projects")}
	if root := s.path("PROJECTS_ROOT", ""); root != "" {
		workspaces = []string{root}
	}
	scope := &s.Options.Scope
	scope.HermesHome = filters.StoredPath(s.HermesHome)
	for _, workspace := range slices.Compact(workspaces) {
		scope.Workspaces = append(scope.Workspaces, filters.StoredPath(workspace))
	}
	scope.Roots = scope.Workspaces
	if value, set := s.lookup(rootsName); set {
		if roots, ok := s.parseRoots(value); ok {
			scope.Roots = roots
		} else {
			// The default could enable what the value was meant to exclude.
			scope.Roots = append(roots, scope.Roots...)
			s.reject(rootsName, "absolute directories or globs, separated by colons")
		}
	}
}

// parseRoots returns the good entries, and whether all were.
func (s *Settings) parseRoots(value string) (roots []string, ok bool) {
	ok = true
	for _, entry := range split(value) {
		pattern, excludes := strings.CutPrefix(entry, "!")
		pattern = ExpandHome(s.Home, pattern)
		switch {
		case pattern == "*" || strings.HasPrefix(pattern, "**/"):
		case filepath.IsAbs(pattern):
			pattern = filters.StoredPath(filepath.Clean(pattern))
		default:
			ok = false
			continue
		}
		if excludes {
			pattern = "!" + pattern
		}
		roots = append(roots, pattern)
	}
	return roots, ok
}

// Getenv returns a variable of the environment alone.
func (s *Settings) Getenv(name string) string { return s.env[name] }

// ExpandHome replaces a leading ~.
func ExpandHome(home, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

func (s *Settings) xdg(name, fallback string) string {
	if filepath.IsAbs(s.env[name]) {
		return filepath.Join(s.env[name], "hermes-git")
	}
	return filepath.Join(s.Home, fallback, "hermes-git")
}
