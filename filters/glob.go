// Package filters decides, mostly from paths, which worktrees hermes-git may
// touch and which files it may commit. It starts no process.
package filters

import (
	"path"
	"slices"
	"strings"
	"sync"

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
func MatchAny(globs []string, file string) bool { return globsOf(globs...).match(file) }

// MatchLikeIgnore reports whether a .gitignore with the globs as its lines would ignore file. A glob that matches
// a folder covers all that is in it, and the last match wins, with "!" for an exception.
func MatchLikeIgnore(globs []string, file string) bool {
	for end := 1; end <= len(file) && len(globs) > 0; end++ {
		isFolder := end < len(file)
		if (!isFolder || file[end] == '/') && ignores(globs, file[:end], isFolder) {
			return true
		}
	}
	return false
}

func ignores(globs []string, name string, isFolder bool) bool {
	for _, glob := range slices.Backward(globs) {
		glob, isException := strings.CutPrefix(glob, "!")
		glob, foldersOnly := strings.CutSuffix(glob, "/")
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // Unlike doublestar, git does not take the folder itself.
		}
		if (isFolder || !foldersOnly) && Match(glob, name) {
			return !isException
		}
	}
	return false
}

// globSet is for globs that many files are put to. It studies them once, at first use.
type globSet struct {
	globs    []string
	literals func() []string
}

func globsOf(globs ...string) globSet {
	return globSet{globs, sync.OnceValue(func() (literals []string) {
		for _, glob := range globs {
			literals = append(literals, literalIn(glob))
		}
		return literals
	})}
}

func (s globSet) match(file string) bool {
	file = strings.ToLower(file)
	for i, literal := range s.literals() {
		if strings.Contains(file, literal) && Match(s.globs[i], file) {
			return true
		}
	}
	return false
}

// literalIn returns text that every match of a glob has, which rules out most files at a fraction of the cost.
func literalIn(glob string) (longest string) {
	start := 0
	for i, c := range []byte(glob + "*") {
		endsPlainPart := c == '[' || c == '{' || c == '\\'
		if !endsPlainPart && c != '*' && c != '?' && c != '/' {
			continue
		}
		// A leading "./" is no part of a path.
		if run := glob[start:i]; len(run) > len(longest) && run != "." {
			longest = run
		}
		if start = i + 1; endsPlainPart {
			break
		}
	}
	return strings.ToLower(longest)
}

// MatchBranch reports whether a whole branch name matches one of the globs.
func MatchBranch(globs []string, branch string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, branch)
	})
}

// Covers reports whether a path from the top is one of the named ones, or lies under it. "." names all.
func Covers(path string, named ...string) bool {
	return slices.ContainsFunc(named, func(name string) bool { return name == "." || path == name || strings.HasPrefix(path, name+"/") })
}
