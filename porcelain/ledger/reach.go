package ledger

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hermes-git/hermes-git/filters"
)

// Class says which files a command can write, beyond those that it names.
type Class string

// The classes, from the narrowest. Each includes those before it.
const (
	Reading  Class = "reads"  // none
	Naming   Class = "names"  // only those that it names
	Checking Class = "checks" // by-products, such as lockfiles
	Linting  Class = "lints"  // the turn's own files, and those in its commit
	// Anything is also the class of a call that an earlier release stored.
	Anything Class = ""
)

// Includes reports whether c can write all that other can.
func (c Class) Includes(other Class) bool {
	order := []Class{Reading, Naming, Checking, Linting, Anything}
	return slices.Index(order, c) >= slices.Index(order, other)
}

// Reach is what a command line can do. The zero Reach can write anything.
type Reach struct {
	Class Class `json:"class,omitempty"`
	// Writes and Removes are the files, folders and globs that it names as such. A move is in both.
	// They are absolute in an event, and start from the top of the worktree in a Call.
	Writes  []Path `json:"writes,omitempty"`
	Removes []Path `json:"removes,omitempty"`
	// Commits is true if it runs git commit, and MovesGit if it changes the index, HEAD or a branch in another way.
	Commits  bool `json:"commits,omitempty"`
	MovesGit bool `json:"moves_git,omitempty"`
	// Wipes is true if it can delete files that git status does not show, as git clean can.
	Wipes bool `json:"wipes,omitempty"`
	// RemovesWorktree is true if it can delete a linked worktree.
	RemovesWorktree bool `json:"removes_worktree,omitempty"`
	// SetsModes is true if it runs chmod.
	SetsModes bool `json:"sets_modes,omitempty"`
	// RunsGit is true if it names git at all.
	RunsGit bool `json:"runs_git,omitempty"`
	// Verbs are those of hermes-git that it names, such as "flush" and "task merge".
	Verbs []string `json:"verbs,omitempty"`
}

// With returns the reach of a line that has both commands.
func (r Reach) With(other Reach) Reach {
	if !r.Class.Includes(other.Class) {
		r.Class = other.Class
	}
	r.Writes, r.Removes, r.Verbs = union(r.Writes, other.Writes), union(r.Removes, other.Removes), union(r.Verbs, other.Verbs)
	r.Commits, r.MovesGit = r.Commits || other.Commits, r.MovesGit || other.MovesGit
	r.Wipes, r.RunsGit = r.Wipes || other.Wipes, r.RunsGit || other.RunsGit
	r.RemovesWorktree, r.SetsModes = r.RemovesWorktree || other.RemovesWorktree, r.SetsModes || other.SetsModes
	return r
}

func union[T comparable](a, b []T) []T {
	a = slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

// ChangesNothing reports whether a call's command leaves its worktree and repository as they are.
func (r Reach) ChangesNothing() bool {
	return Naming.Includes(r.Class) && len(r.Writes)+len(r.Removes)+len(r.Verbs) == 0 && !r.MovesGit && !r.Wipes && !r.RemovesWorktree
}

// CanCommit reports whether a commit that was made during the command may be its own.
func (r Reach) CanCommit() bool { return r.Commits || r.Class == Anything }

// CanMoveGit reports whether a change to the index, HEAD or a branch may be the command's.
func (r Reach) CanMoveGit() bool { return r.MovesGit || r.CanCommit() }

// Covers reports whether the command names a path, a folder above it or a glob of either, as what it writes or removes.
func (r Reach) Covers(path string) bool {
	return r.anyTarget(path, func(target, path string) bool {
		if filters.Covers(path, target) {
			return true
		}
		isGlob := strings.ContainsAny(target, "*?[{")
		return isGlob && (matches(target, path) || matches(target+"/**", path))
	})
}

// RemovesPath is Covers for only what the command removes.
func (r Reach) RemovesPath(path string) bool { return Reach{Removes: r.Removes}.Covers(path) }

// NamesItself reports whether the command gives a path by its own name, as what it writes or removes.
func (r Reach) NamesItself(path string) bool {
	return r.anyTarget(path, func(target, path string) bool { return target == path })
}

// anyTarget compares names as macOS does. Elsewhere, two that differ only so are too rare to matter.
func (r Reach) anyTarget(path string, fits func(target, path string) bool) bool {
	if len(r.Writes)+len(r.Removes) == 0 {
		return false
	}
	path = filters.Fold(path)
	isTarget := func(target Path) bool { return fits(filters.Fold(string(target)), path) }
	return slices.ContainsFunc(r.Writes, isTarget) || slices.ContainsFunc(r.Removes, isTarget)
}

func matches(glob, path string) bool {
	matched, _ := doublestar.Match(glob, path)
	return matched
}
