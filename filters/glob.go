// Package filters decides, mostly from paths, which worktrees hermes-git may
// touch and which files it may commit. It starts no process.
package filters

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether file, a slash-separated path from the top of its
// worktree, matches a doublestar glob in any letter case. As in .gitignore, a
// glob without a slash matches the file's name at any depth, a leading slash
// anchors it, and a trailing slash names a folder.
func Match(glob, file string) bool {
	glob, file = strings.ToLower(glob), strings.ToLower(file)
	folder, isFolder := strings.CutSuffix(glob, "/")
	switch {
	case isFolder && !strings.Contains(folder, "/"):
		glob = "**/" + folder + "/**/*"
	case isFolder:
		glob += "**/*"
	case !strings.Contains(glob, "/"):
		file = path.Base(file)
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	return doublestar.MatchUnvalidated(glob, file)
}

// MatchAny reports whether file matches one of the globs, as Match does.
func MatchAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return Match(glob, file) })
}

// MatchBranch reports whether a whole branch name matches one of the globs.
func MatchBranch(globs []string, branch string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, branch)
	})
}
