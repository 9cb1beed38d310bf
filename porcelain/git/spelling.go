package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/index"
)

// AsTracked returns paths in the letter case that the index has. That can differ from a tool's only where
// the file system ignores case, which git notes in the repository's own configuration.
func (r *Repo) AsTracked(ctx context.Context, paths []string) []string {
	if !r.mentionsSetting("ignorecase") {
		return paths
	}
	tracked := r.trackedPaths(ctx)
	respelled := slices.Clone(paths)
	for i, path := range paths {
		respelled[i] = respell(path, tracked, func(a, b string) bool {
			first, firstErr := os.Lstat(filepath.Join(r.Top, a))
			second, secondErr := os.Lstat(filepath.Join(r.Top, b))
			bothGone := firstErr != nil && secondErr != nil
			return bothGone && r.ignoresCase() || firstErr == nil && secondErr == nil && os.SameFile(first, second)
		})
	}
	return respelled
}

func (r *Repo) ignoresCase() bool { return exists(filepath.Join(r.commonDir, "CoNfIg")) }

// trackedPaths starts git only for an index that cannot be read without it.
func (r *Repo) trackedPaths(ctx context.Context) (paths []string) {
	head, _ := r.Head(ctx)
	tracked, err := index.Read(r.indexFile(), len(head.Commit)/2)
	if err != nil || head.Commit == "" {
		out, _ := r.output(ctx, "ls-files", "-z")
		return splitNUL(out)
	}
	for _, entry := range tracked.Entries {
		paths = append(paths, string(entry.Path))
	}
	return paths
}

// respell finds the longest start of path that is a tracked file or folder, in any letter case, and spells it that way.
func respell(path string, tracked []string, sameFile func(a, b string) bool) string {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		start, found := path[:end], ""
		for _, name := range tracked {
			endsThere := len(name) == end || len(name) > end && name[end] == '/'
			if endsThere && name[:end] == start {
				return path
			} else if endsThere && found == "" && strings.EqualFold(name[:end], start) {
				found = name[:end]
			}
		}
		if found != "" && sameFile(found, start) {
			return found + path[end:]
		}
	}
	return path
}
