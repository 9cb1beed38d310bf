package porcelain

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
)

// cover returns the enabled worktrees that hold the places.
func (j *job) cover(places []string) []*worktree {
	var worktrees []*worktree
	for _, place := range places {
		if w := j.enabledAt(filters.RealPath(filters.Absolute(j.dir, place))); w != nil {
			worktrees = lists.AppendNew(worktrees, w)
		}
	}
	return worktrees
}

// locate sorts files by their innermost worktree. A symlink stands for itself
// and its target, since tools write through it but delete the link.
func (j *job) locate(files []string) map[*worktree][]string {
	located := map[*worktree][]string{}
	for _, file := range files {
		file = filters.Absolute(j.dir, file)
		link := filepath.Join(filters.RealPath(filepath.Dir(file)), filepath.Base(file))
		for _, resolved := range lists.AppendNew([]string{link}, filters.RealPath(link)) {
			if w := j.enabledAt(filepath.Dir(resolved)); w != nil {
				if path, ok := w.relative(resolved); ok {
					located[w] = append(located[w], path)
				}
			}
		}
	}
	return located
}

// relative returns a file's path from the top of the worktree, if git could track it.
func (w *worktree) relative(file string) (string, bool) {
	path, err := filepath.Rel(w.repo.Top, file)
	return path, err == nil && !strings.Contains(path, "\x00") &&
		!slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool { return part == ".." || strings.EqualFold(part, ".git") })
}
