package porcelain

import (
	"path/filepath"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
)

// sitesAt returns the enabled worktrees that hold the places.
func (j *job) sitesAt(places []string) []*site {
	var worktrees []*site
	for _, place := range places {
		if w := j.enabledAt(filters.RealPath(filters.Absolute(j.session.Dir, place))); w != nil {
			worktrees = lists.AppendNew(worktrees, w)
		}
	}
	return worktrees
}

// locate sorts files by their innermost worktree. A symlink stands for itself
// and its target, since tools write through it but delete the link.
func (j *job) locate(files []string) map[*site][]string {
	located := map[*site][]string{}
	for _, file := range files {
		file = filters.Absolute(j.session.Dir, file)
		link := filepath.Join(filters.RealPath(filepath.Dir(file)), filepath.Base(file))
		for _, resolved := range lists.AppendNew([]string{link}, filters.RealPath(link)) {
			if w := j.enabledAt(filepath.Dir(resolved)); w != nil {
				if path, ok := w.tree.Relative(resolved); ok {
					located[w] = append(located[w], path)
				}
			}
		}
	}
	return located
}
