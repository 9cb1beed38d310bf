// Package settings turns the environment, git's configuration and config.env into options.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Settings are all that a call is configured with.
type Settings struct {
	Options       porcelain.Options
	HookBudget    time.Duration
	Session       string
	DefaultTarget string
	WebhookSecret string

	Home, HermesHome string
	// File is the path of config.env.
	File    string
	Ignored []Ignored
	// Problems are the bad values. The defaults stand in for those that are not also in Options.Unreadable.
	Problems []error

	env, file map[string]string
	lines     []string
	// lost has the variables whose line in the file could not be read, and unreadable the limits that have no good value.
	lost, unreadable map[string]error
	// inGit has the entries of git's configuration that apply, by variable.
	inGit        map[string]git.Setting
	projectsRoot string
	roots        []string
}

// Ignored is an entry of a file that has no effect.
type Ignored struct{ Name, File, Why string }

// Load reads the settings. It fails only if there is no home directory to keep state in.
func Load(environ []string) (*Settings, error) {
	s := &Settings{Options: porcelain.DefaultOptions(), env: map[string]string{}, lost: map[string]error{}, unreadable: map[string]error{}}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		s.env[name] = value
	}
	s.Home = s.env["HOME"]
	if !filepath.IsAbs(s.Home) {
		return nil, errors.New("HOME is not set to an absolute path")
	}
	s.File = filepath.Join(s.xdg("XDG_CONFIG_HOME", ".config"), "hermes-git", "config.env")
	s.readFile()

	o := &s.Options
	o.Editors = porcelain.EditorFolders{
		Home: s.Home, Config: s.xdg("XDG_CONFIG_HOME", ".config"), Data: s.xdg("XDG_DATA_HOME", ".local/share"), State: s.xdg("XDG_STATE_HOME", ".local/state"),
	}
	o.StateDir = filepath.Join(o.Editors.State, "hermes-git")
	o.Git.Env, o.ForWorktree = environ, s.forWorktree
	o.Username = cmp.Or(s.env["USER"], s.env["LOGNAME"])
	table := s.table()
	for _, setting := range table {
		s.apply(setting)
	}
	s.loadScope()
	for _, variable := range slices.Sorted(maps.Keys(s.file)) {
		i := slices.IndexFunc(table, func(known setting) bool { return known.variable == variable })
		switch {
		case i < 0 && strings.HasPrefix(variable, prefix):
			s.Ignored = append(s.Ignored, Ignored{variable, s.File, "is no setting"})
			o.Warnings = append(o.Warnings, fmt.Sprintf("%s, in line %d of %s, is no setting, and has no effect", variable, s.lineOf(variable), s.File))
		case i >= 0 && table[i].reach == oneRepository:
			s.Ignored = append(s.Ignored, Ignored{variable, s.File, notForAll})
		}
	}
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
	s.HermesHome = cmp.Or(s.HermesHome, filepath.Join(s.Home, ".hermes"))
	workspaces := []string{filepath.Join(s.HermesHome, "projects"), filepath.Join(filters.HermesRoot(s.HermesHome), "projects")}
	if s.projectsRoot != "" {
		workspaces = []string{s.projectsRoot}
	}
	scope, paths := &s.Options.Scope, filters.Resolver{}
	scope.HermesHome = paths.StoredPath(s.HermesHome)
	for _, workspace := range slices.Compact(workspaces) {
		scope.Workspaces = append(scope.Workspaces, paths.StoredPath(workspace))
	}
	scope.Roots = s.roots
	// A bad list keeps its good entries, since the default alone could enable what they exclude.
	text, from := s.lookup(setting{variable: rootsName})
	if _, good := s.parseRoots(text); !good || from == byDefault {
		scope.Roots = append(scope.Roots, scope.Workspaces...)
	}
}

// parseRoots returns the good entries, and whether all were.
func (s *Settings) parseRoots(value string) (roots []string, ok bool) {
	ok = true
	var entries []string
	for _, entry := range split(value) {
		if isGarbled(entry) && !exists(ExpandHome(s.Home, strings.TrimPrefix(entry, "!"))) {
			// The worktrees that were meant must be found, to be told why nothing is published.
			ok, entries = false, append(entries, split(strings.ReplaceAll(entry, ",", ":"))...)
		} else {
			entries = append(entries, entry)
		}
	}
	for _, entry := range entries {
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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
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
		return s.env[name]
	}
	return filepath.Join(s.Home, fallback)
}
