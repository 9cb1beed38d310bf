package porcelain

import (
	"context"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Untracked data sets must not be read on every shell call.
const largestUntrackedImage = 1 << 20

func (w *worktree) file(path string) string { return filepath.Join(w.repo.Top, path) }

// capture images a path as git sees it: a nested repository is its HEAD, and
// nothing lies beyond a symlink.
func (w *worktree) capture(ctx context.Context, path string, known ledger.Image, limit int64) (ledger.Image, error) {
	dir := filepath.Dir(w.file(path))
	isReal, checked := w.realDirs[dir]
	if !checked {
		isReal = realPath(dir) == dir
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

// parked recognises a file whose edits are out of sight. The pre-commit framework
// and lint-staged put unstaged edits aside while they run, and their return must
// not be taken for the work of whichever call is running then.
func (w *worktree) parked(l *ledger.Ledger, path string, now ledger.Image) (ledger.DirtyFile, bool) {
	file, wasDirty := w.beforeHooks(l).Dirty[path]
	if !wasDirty || !file.Head.Exists() {
		return file, false
	}
	planned := l.Intent.Commit.Files[path]
	return file, now.Digest == file.Head.ID || planned.Separated && now.Digest == planned.New.ID
}

// beforeHooks is what was uncommitted when the hooks of the commit in progress began, if there is one.
func (w *worktree) beforeHooks(l *ledger.Ledger) *ledger.Snapshot {
	if l.Intent != nil && l.Intent.Commit != nil && l.Intent.Commit.Snapshot != "" {
		if snapshot, err := w.snapshot(l.Intent.Commit.Snapshot); err == nil {
			return snapshot
		}
	}
	return &ledger.Snapshot{}
}

func (w *worktree) snapshot(name string) (*ledger.Snapshot, error) {
	if w.snapshots[name] == nil {
		snapshot, err := w.store.Snapshot(name)
		if err != nil {
			return nil, err
		}
		w.snapshots[name] = snapshot
	}
	return w.snapshots[name], nil
}

// keep stores a before-image, unless the file's name says that it must never be copied.
func (w *worktree) keep(path string, image ledger.Image) error {
	if w.nameHold(path, nil) != nil {
		return nil
	}
	return w.store.KeepFile(w.file(path), image)
}

// observe images everything that is uncommitted. An earlier snapshot spares it reading unchanged files.
func (w *worktree) observe(ctx context.Context, earlier *ledger.Snapshot) (*ledger.Snapshot, error) {
	snapshot := &ledger.Snapshot{Taken: time.Now(), Dirty: ledger.ByPath[ledger.DirtyFile]{}, Ignored: ledger.ByPath[ledger.Image]{}}
	var err error
	if snapshot.Head, err = w.repo.Head(ctx); err != nil {
		return nil, err
	}
	status, err := w.status(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range status.Dirty {
		if filters.Litter(file.Path, file.Tracked()) {
			continue
		}
		limit := int64(largestUntrackedImage)
		if file.Tracked() {
			limit = ledger.LargestImage
		}
		image, err := w.capture(ctx, file.Path, earlier.Dirty[file.Path].Image, limit)
		if err != nil {
			return nil, err
		}
		snapshot.Dirty[file.Path] = ledger.DirtyFile{Image: image, Head: file.Head, Index: file.Index, Tracked: file.Tracked()}
	}
	for _, path := range status.Ignored {
		snapshot.Ignored[path], _ = ledger.Capture(w.file(path), ledger.Image{}, 0)
	}
	return snapshot, nil
}

// status uses the cache, except in a rehearsal, which writes nothing.
func (w *worktree) status(ctx context.Context) (git.Status, error) {
	if w.store.Rehearsing() {
		return w.repo.Status(ctx)
	}
	return w.repo.CachedStatus(ctx, w.store.StatusCache())
}

// unpark puts parked files into a snapshot as their authors have left them.
func (w *worktree) unpark(l *ledger.Ledger, snapshot *ledger.Snapshot) {
	for path, earlier := range w.beforeHooks(l).Dirty {
		now, dirty := snapshot.Dirty[path]
		if !dirty {
			now.Image.Digest = earlier.Head.ID
		}
		if file, ok := w.parked(l, path, now.Image); ok {
			snapshot.Dirty[path] = file
		}
	}
}

// takeSnapshot stores a snapshot with the before-images of its tracked files.
// An untracked file needs none, since its lines are never separated.
func (w *worktree) takeSnapshot(ctx context.Context, name string, complete func(*ledger.Snapshot) error) error {
	snapshot, err := w.observe(ctx, w.store.LastSnapshot())
	if err != nil {
		return err
	}
	if err := complete(snapshot); err != nil {
		return err
	}
	for path, file := range snapshot.Dirty {
		if file.Tracked {
			if err := w.keep(path, file.Image); err != nil {
				return err
			}
		}
	}
	return w.store.SaveSnapshot(name, snapshot)
}
