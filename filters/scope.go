package filters

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Scope says where hermes-git works. Its paths, and those given to its
// methods, are absolute, with symlinks resolved.
type Scope struct {
	// Roots are directories or globs. "*" is everything, and "!DIR" excludes.
	Roots []string
	// Workspaces are where the agent keeps projects, as opposed to its state.
	Workspaces []string
	HermesHome string
	// StateDir is hermes-git's own. HostFolders, if set, lists those of the other hosts.
	StateDir    string
	HostFolders func() []string
}

// Resolver returns one that knows the scope's folders, and those above them, to be resolved already.
func (s Scope) Resolver() Resolver {
	known := Resolver{}
	for _, dir := range slices.Concat(s.Roots, s.Workspaces, []string{s.HermesHome}) {
		for ; filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
			known[dir] = dir
		}
	}
	return known
}

// ScopeVerdict is a worktree's place in a Scope.
type ScopeVerdict int

// Only an Enabled worktree is fetched, committed or pushed.
const (
	Enabled ScopeVerdict = iota
	OutsideRoots
	InPlugins
	InSystemDirectory
)

// macOS resolves /tmp and /var to folders under /private.
var systemDirectories = []string{
	"/nix", "/proc", "/sys", "/dev", "/run", "/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp",
}

// Verdict places the worktree whose top is dir.
func (s Scope) Verdict(dir string) ScopeVerdict {
	holdsDir := func(parent string) bool { return within(parent, dir) }
	root := HermesRoot(s.HermesHome)
	inRoot, _ := below(root, dir)
	included, excluded := s.closestRoots(dir)
	switch {
	case holdsDir(filepath.Join(root, "plugins")), doublestar.MatchUnvalidated("profiles/*/plugins/**", inRoot):
		return InPlugins
	case slices.ContainsFunc(systemDirectories, holdsDir) && !holdsDir(root) && !slices.ContainsFunc(s.Workspaces, holdsDir):
		return InSystemDirectory
	case included <= excluded: // The closest entry decides, and an exclusion wins a tie.
		return OutsideRoots
	}
	return Enabled
}

// VerdictOnWorktree also enables a linked worktree along with its main one, wherever it lies, unless an exclusion covers it.
func (s Scope) VerdictOnWorktree(top, main string) ScopeVerdict {
	verdict := s.Verdict(top)
	if verdict != OutsideRoots || top == main {
		return verdict
	}
	if _, excluded := s.closestRoots(top); excluded < 0 && s.Verdict(main) == Enabled {
		return Enabled
	}
	return verdict
}

// closestRoots says how close to dir the nearest entry of each kind is, by its length. That is -1 if none covers it.
func (s Scope) closestRoots(dir string) (included, excluded int) {
	included, excluded = -1, -1
	for _, root := range s.Roots {
		pattern, excludes := strings.CutPrefix(root, "!")
		matched, ok := matchAncestor(pattern, dir)
		switch {
		case !ok:
		case excludes:
			excluded = max(excluded, len(matched))
		case matched == pattern:
			included = max(included, len(matched))
		default:
			// "work/*/*" must not outrank "!work/private".
			fixed, _ := doublestar.SplitPattern(pattern)
			included = max(included, min(len(fixed), len(matched)))
		}
	}
	return included, excluded
}

// matchAncestor finds dir, or the nearest directory above it, that pattern names.
func matchAncestor(pattern, dir string) (string, bool) {
	if pattern == "*" {
		return "", true
	}
	for ; ; dir = filepath.Dir(dir) {
		if matches(pattern, dir) || matches(Fold(pattern), Fold(dir)) && foldsAbove(dir) {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

func matches(pattern, dir string) bool {
	return pattern == dir || doublestar.MatchUnvalidated(pattern, dir)
}

func within(parent, path string) bool {
	_, ok := below(parent, path)
	return ok || parent == path
}

func below(parent, path string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(path, strings.TrimSuffix(parent, "/")+"/"); !ok || parent == "" {
		return "", false
	}
	return rest, true
}
