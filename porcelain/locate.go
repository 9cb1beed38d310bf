package porcelain

import (
	"context"
	"path/filepath"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
)

// sitesAt returns the enabled worktrees that hold the places.
func (j *job) sitesAt(places []string) []*worktreeJob {
	var worktrees []*worktreeJob
	for _, place := range places {
		if w := j.enabledAt(j.places.StoredPath(filters.Absolute(j.session.Dir, place))); w != nil {
			worktrees = lists.AppendNew(worktrees, w)
		}
	}
	return worktrees
}

// locate sorts files by their innermost worktree. A symlink stands for itself and its target.
func (j *job) locate(ctx context.Context, files []string) map[*worktreeJob][]string {
	located := map[*worktreeJob][]string{}
	for _, file := range files {
		for _, resolved := range j.places.LinkAndTarget(filters.Absolute(j.session.Dir, file)) {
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
