package worktree

import (
	"context"
	"os"
	"sync"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ChangedUnder lists the files that the names stand for, or all changed ones if there
// are no names. Files that exist need no git, so they are queued before any can be killed.
func (w *Worktree) ChangedUnder(ctx context.Context, dir string, names []string) ([]string, error) {
	if len(names) == 0 {
		names = []string{w.Repo.Top}
	}
	changed := sync.OnceValues(func() (git.Status, error) { return w.Repo.Status(ctx) })
	chosen := ledger.ByPath[bool]{}
	for _, name := range names {
		path, err := w.Named(ctx, dir, name)
		if err != nil {
			return nil, err
		}
		info, missing := os.Lstat(w.File(path))
		if missing == nil && !info.IsDir() {
			chosen[path] = true
			continue
		}
		status, err := changed()
		if err != nil {
			return nil, err
		}
		for _, file := range status.Dirty {
			if filters.Covers(file.Path, path) {
				chosen[file.Path], missing = true, nil
			}
		}
		if missing != nil {
			return nil, phrase.Problemf("%s does not exist, and is no deleted file", phrase.Quote(name)).Hint("git status lists what has changed")
		}
	}
	return chosen.Paths(), nil
}

// Named resolves a name that a person gave in a directory. A symlink stands for itself.
func (w *Worktree) Named(ctx context.Context, dir, name string) (string, error) {
	file := filters.Absolute(dir, name)
	if filters.StoredPath(file) == w.Repo.Top {
		return ".", nil
	}
	path, inside := w.Relative(filters.Resolver{}.StoredLink(file))
	if !inside || w.InNested(path) {
		return "", phrase.Problemf("%s is not in the worktree %s", phrase.Quote(name), phrase.Quote(w.Repo.Top)).Hint("name its own worktree with the flag -C")
	}
	return w.Names.AsTracked(ctx, path), nil
}

// AllNamed is Named for several names, which may lie in a submodule or a nested repository.
func (w *Worktree) AllNamed(ctx context.Context, dir string, names []string) (paths []string, err error) {
	paths = make([]string, len(names))
	for i, name := range names {
		if path, inside := w.Relative(filters.Resolver{}.StoredLink(filters.Absolute(dir, name))); inside && w.InNested(path) {
			paths[i] = path
		} else if paths[i], err = w.Named(ctx, dir, name); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
