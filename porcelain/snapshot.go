package porcelain

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Untracked data sets must not be read on every shell call.
const largestUntrackedImage = 1 << 20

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
