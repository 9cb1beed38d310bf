package track

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// CallOf returns the record of a command that is about to run, as far as it concerns this worktree.
func (t *Tracker) CallOf(tool session.Tool) *ledger.Call {
	call := &ledger.Call{ID: t.Session.CallID(tool), Kind: ledger.ShellCall, Reach: tool.Reach}
	call.Reach.Writes, call.Reach.Removes = t.within(tool.Reach.Writes), t.within(tool.Reach.Removes)
	if tool.Reach.MovesGit && slices.ContainsFunc(call.Reach.Removes, t.isNestedRepository) {
		// git rm and git mv keep the list of submodules up to date.
		call.Reach.Writes = append(call.Reach.Writes, ".gitmodules")
	}
	call.Reach.RemovesWorktree = tool.Reach.RemovesWorktree || t.namesWorktree(tool.Reach.Removes)
	for _, place := range tool.Paths {
		// Most words of a command line are no paths, and must not be stored.
		for _, file := range existing(filters.Absolute(t.Session.Dir, place)) {
			if path, inside := t.Tree.Relative(filters.StoredPath(file)); inside && path != "." {
				call.Mentions = lists.AppendNew(call.Mentions, ledger.Path(path))
			}
		}
	}
	return call
}

// namesWorktree reports whether a target is another of the repository's worktrees, or a folder above one.
func (t *Tracker) namesWorktree(targets []ledger.Path) bool {
	return len(targets) > 0 && slices.ContainsFunc(t.Tree.Repo.OtherWorktrees(), func(other *git.Repo) bool {
		return slices.ContainsFunc(targets, func(target ledger.Path) bool {
			rest, reaches := below(other.Top, filters.RealPath(filters.Absolute(t.Session.Dir, string(target))))
			return reaches && rest == "."
		})
	})
}

func existing(place string) []string {
	const mostMatches = 64
	if _, err := os.Lstat(place); err == nil {
		return []string{place}
	}
	if !strings.Contains(filepath.Base(place), "*") {
		return nil
	}
	matches, _ := filepath.Glob(place)
	return matches[:min(len(matches), mostMatches)]
}

// within keeps the targets that reach this worktree. A symlink stands for itself and for what it leads to.
func (t *Tracker) within(targets []ledger.Path) (paths []ledger.Path) {
	places := filters.Resolver{}
	for _, target := range targets {
		for _, file := range places.LinkAndTarget(filters.Absolute(t.Session.Dir, string(target))) {
			if rest, reaches := below(t.Tree.Repo.Top, file); reaches {
				paths = lists.AppendNew(paths, ledger.Path(rest))
			}
		}
	}
	return paths
}

// below returns what a path or a glob names under top. That is "." if it names top, or a folder above it.
func below(top, target string) (rest string, reaches bool) {
	parts := strings.Split(strings.TrimSuffix(target, "/"), "/")
	for _, name := range strings.Split(top, "/") {
		if len(parts) == 0 || parts[0] == "**" {
			break
		}
		if matched, _ := doublestar.Match(parts[0], name); !matched && parts[0] != name {
			return "", false
		}
		parts = parts[1:]
	}
	return path.Clean(path.Join(parts...)), true
}

func (t *Tracker) isNestedRepository(path ledger.Path) bool {
	_, nested := t.Tree.Repo.Nested(string(path))
	return nested && path != "."
}
