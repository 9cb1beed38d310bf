package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// File returns the absolute form of a path from the top.
func (w *Worktree) File(path string) string { return filepath.Join(w.Repo.Top, path) }

// Relative returns a file's path from the top of the worktree, if git could track it.
func (w *Worktree) Relative(file string) (string, bool) {
	path, err := filepath.Rel(w.Repo.Top, file)
	return path, err == nil && !strings.Contains(path, "\x00") &&
		!slices.ContainsFunc(strings.Split(path, "/"), func(part string) bool { return part == ".." || strings.EqualFold(part, ".git") })
}

// InNested reports whether a path lies in a submodule or a nested repository.
func (w *Worktree) InNested(path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if _, nested := w.Repo.Nested(dir); nested {
			return true
		}
	}
	return false
}

// ReadFile images a path as git sees it: a nested repository is its HEAD, nothing lies
// beyond a symlink, and a file that was renamed to another letter case is gone from its old name.
func (w *Worktree) ReadFile(ctx context.Context, path string, known ledger.Image, limit int64) (ledger.Image, error) {
	file := w.File(path)
	if !w.isReal(filepath.Dir(file)) || w.Names.IsFormerName(ctx, path) {
		return ledger.Image{}, nil
	}
	image, err := ledger.Capture(file, known, limit)
	if err != nil || image.Exists() {
		return image, err
	}
	if nested, ok := w.Repo.Nested(path); ok {
		head, err := nested.Head(ctx)
		return ledger.Image{Mode: git.Gitlink, Digest: head.Commit}, err
	}
	return image, nil
}

func (w *Worktree) isReal(dir string) bool {
	answer, known := w.cache.realDirs.Load(dir)
	if !known {
		answer = filters.RealPath(dir) == dir
		w.cache.realDirs.Store(dir, answer)
	}
	return answer.(bool)
}

// EntryOf is the entry that a file would have if no filter changed it.
func EntryOf(image ledger.Image) git.Entry { return git.Entry{Mode: image.Mode, ID: image.Digest} }

// ReadUnstashed is ReadFile, but sees through a git hook that has put the file's edits aside.
func (w *Worktree) ReadUnstashed(ctx context.Context, l *ledger.Ledger, path string, known ledger.Image) (ledger.Image, error) {
	image, err := w.ReadFile(ctx, path, known, ledger.LargestImage)
	if file, ok := w.stashedByHook(l, path, image); ok {
		return file.Image, err
	}
	return image, err
}

// Keep stores a before-image, unless the file's name says that it must never be copied.
func (w *Worktree) Keep(path string, image ledger.Image) error {
	if w.Rules.ByName(path, nil) != nil {
		return nil
	}
	return w.Store.KeepFile(w.File(path), image)
}

// ReadIfExists reads a file, and takes a missing one for empty.
func ReadIfExists(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
