package porcelain

import (
	"context"
	"path/filepath"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (w *worktree) file(path string) string { return filepath.Join(w.repo.Top, path) }

// capture images a path as git sees it: a nested repository is its HEAD, and
// nothing lies beyond a symlink.
func (w *worktree) capture(ctx context.Context, path string, known ledger.Image, limit int64) (ledger.Image, error) {
	dir := filepath.Dir(w.file(path))
	isReal, checked := w.realDirs[dir]
	if !checked {
		isReal = filters.RealPath(dir) == dir
		w.realDirs[dir] = isReal
	}
	if !isReal {
		return ledger.Image{}, nil
	}
	image, err := ledger.Capture(w.file(path), known, limit)
	if err != nil || image.Exists() {
		return image, err
	}
	if nested, ok := w.repo.Nested(path); ok {
		head, err := nested.Head(ctx)
		return ledger.Image{Mode: git.Gitlink, Digest: head.Commit}, err
	}
	return image, nil
}

// entryOf is the entry that a file would have if no filter changed it.
func entryOf(image ledger.Image) git.Entry { return git.Entry{Mode: image.Mode, ID: image.Digest} }

// look images a file as its authors have left it.
func (w *worktree) look(ctx context.Context, l *ledger.Ledger, path string, known ledger.Image) (ledger.Image, error) {
	image, err := w.capture(ctx, path, known, ledger.LargestImage)
	if file, ok := w.parked(l, path, image); ok {
		return file.Image, err
	}
	return image, err
}

// keep stores a before-image, unless the file's name says that it must never be copied.
func (w *worktree) keep(path string, image ledger.Image) error {
	if w.rules().ByName(path, nil) != nil {
		return nil
	}
	return w.store.KeepFile(w.file(path), image)
}
