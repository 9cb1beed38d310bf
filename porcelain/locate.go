package porcelain

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
)

// sitesAt returns the enabled worktrees that hold the places.
func (j *job) sitesAt(places []string) []*worktreeJob {
	var worktrees []*worktreeJob
	for _, place := range places {
		if w := j.enabledAt(filters.StoredPath(filters.Absolute(j.session.Dir, place))); w != nil {
			worktrees = lists.AppendNew(worktrees, w)
		}
	}
	return worktrees
}

// locate sorts files by their innermost worktree. A symlink stands for itself
// and its target, since tools write through it but delete the link.
func (j *job) locate(ctx context.Context, files []string) map[*worktreeJob][]string {
	located := map[*worktreeJob][]string{}
	for _, file := range files {
		file = filters.Absolute(j.session.Dir, file)
		link := storedLink(file)
		for _, resolved := range lists.AppendNew([]string{link}, filters.StoredPath(link)) {
			if w := j.enabledAt(filepath.Dir(resolved)); w != nil {
				if path, ok := w.tree.Relative(resolved); ok {
					located[w] = append(located[w], w.tree.Names.AsTracked(ctx, path))
				}
			}
		}
	}
	for w, paths := range located {
		located[w] = lists.AppendNew(nil, paths...)
	}
	return located
}

// storedLink is filters.StoredPath, except that a symlink at the end is not followed.
func storedLink(file string) string {
	if info, err := os.Lstat(file); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return filepath.Join(filters.StoredPath(filepath.Dir(file)), filepath.Base(file))
	}
	return filters.StoredPath(file)
}
