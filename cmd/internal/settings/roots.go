package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
)

const rootsName = "GIT_HOOK_ROOTS"

// RootsOverridden reports whether the environment hides the roots in the file.
func (s *Settings) RootsOverridden() bool {
	_, set := s.env[rootsName]
	return set
}

// SetEnabled edits the roots in config.env so that dir, which has its symlinks resolved, is in or out.
func (s *Settings) SetEnabled(dir string, enabled bool) error {
	if strings.ContainsAny(dir, ":\r\n") {
		return fmt.Errorf("%q cannot be an entry of %s, which is one line separated by colons\nhint: name a directory above it", dir, rootsName)
	}
	return s.editFile(rootsName, func(values map[string]string) (string, bool) {
		return strings.Join(s.withRoot(s.rootsIn(values), dir, enabled), ":"), true
	})
}

// ChangesRoots reports whether SetEnabled would make a difference.
func (s *Settings) ChangesRoots(dir string, enabled bool) bool {
	return !slices.Equal(s.rootsIn(s.file), s.withRoot(s.rootsIn(s.file), dir, enabled))
}

func (s *Settings) rootsIn(file map[string]string) []string {
	if value, set := file[rootsName]; set {
		return split(value)
	}
	return s.defaultRoots()
}

// defaultRoots are the entries that enable what is enabled with none, whichever Hermes profile reads them.
func (s *Settings) defaultRoots() []string {
	if s.projectsRoot != "" {
		return s.Options.Scope.Workspaces
	}
	root := filters.RealPath(filters.HermesRoot(s.HermesHome))
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(root)
	return []string{filters.RealPath(filepath.Join(root, "projects")), filepath.Join(literal, "profiles", "*", "projects")}
}

// withRoot changes as few entries as it can, and keeps the others as they were written.
func (s *Settings) withRoot(entries []string, dir string, enabled bool) []string {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		parsed, _ := s.parseRoots(entry)
		if enabled {
			return slices.Contains(parsed, "!"+dir)
		}
		return len(parsed) == 1 && (parsed[0] == dir || strings.HasPrefix(parsed[0], dir+"/"))
	})
	scope := s.Options.Scope
	scope.Roots, _ = s.parseRoots(strings.Join(entries, ":"))
	scope.Workspaces = []string{dir} // Only the roots are in question here.
	main := dir
	if repo, ok := s.Options.Git.Open(dir); ok && !enabled {
		main, scope.Workspaces = repo.MainTop(), []string{dir, repo.MainTop()}
	}
	switch covered := scope.VerdictOnWorktree(dir, main) == filters.Enabled; {
	case enabled && !covered:
		return append(entries, dir)
	case !enabled && covered:
		return append(entries, "!"+dir)
	}
	return entries
}
