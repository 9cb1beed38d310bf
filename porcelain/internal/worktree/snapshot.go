package worktree

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Untracked data sets must not be read on every shell call.
const largestUntrackedImage = 1 << 20

// LoadSnapshot reads a stored snapshot, once.
func (w *Worktree) LoadSnapshot(name string) (*ledger.Snapshot, error) {
	if w.cache.snapshots[name] == nil {
		snapshot, err := w.Store.Snapshot(name)
		if err != nil {
			return nil, err
		}
		w.cache.snapshots[name] = snapshot
	}
	return w.cache.snapshots[name], nil
}

// Snapshot images everything that is uncommitted. An earlier snapshot spares it reading unchanged files.
func (w *Worktree) Snapshot(ctx context.Context, earlier *ledger.Snapshot) (*ledger.Snapshot, error) {
	snapshot := &ledger.Snapshot{Taken: time.Now(), Dirty: ledger.ByPath[ledger.DirtyFile]{}, Ignored: ledger.ByPath[ledger.Image]{}}
	var err error
	if snapshot.Head, err = w.Repo.Head(ctx); err != nil {
		return nil, err
	}
	status, err := w.status(ctx)
	if err != nil {
		return nil, err
	}
	litter := filters.LitterIn(w.Repo.Top)
	for _, file := range status.Dirty {
		if litter(file.Path, file.Tracked()) {
			continue
		}
		limit := int64(largestUntrackedImage)
		if file.Tracked() {
			limit = ledger.LargestImage
		}
		image, err := w.ReadFile(ctx, file.Path, earlier.Dirty[file.Path].Image, limit)
		if err != nil {
			return nil, err
		}
		snapshot.Dirty[file.Path] = ledger.DirtyFile{Image: image, Head: file.Head, Index: file.Index, Tracked: file.Tracked()}
	}
	for _, path := range status.Ignored {
		snapshot.Ignored[path], _ = ledger.Capture(w.File(path), ledger.Image{}, 0)
	}
	return snapshot, nil
}

// status uses the cache, except in a rehearsal, which writes nothing.
func (w *Worktree) status(ctx context.Context) (git.Status, error) {
	if w.Store.Rehearsing() {
		return w.Repo.Status(ctx)
	}
	return w.Repo.CachedStatus(ctx, w.Store.StatusCache())
}

// SaveSnapshot stores a snapshot with the before-images of its tracked files.
// An untracked file needs none, since its lines are never separated.
func (w *Worktree) SaveSnapshot(ctx context.Context, name string, complete func(*ledger.Snapshot) error) error {
	snapshot, err := w.Snapshot(ctx, w.Store.LastSnapshot())
	if err != nil {
		return err
	}
	if err := complete(snapshot); err != nil {
		return err
	}
	for path, file := range snapshot.Dirty {
		if file.Tracked {
			if err := w.Keep(path, file.Image); err != nil {
				return err
			}
		}
	}
	return w.Store.SaveSnapshot(name, snapshot)
}

// Book opens a ledger for the rules about whose a change is.
func (w *Worktree) Book(l *ledger.Ledger) *claims.Book {
	return &claims.Book{Ledger: l, Now: time.Now(), SnapshotOf: func(call *ledger.Call) *ledger.Snapshot {
		snapshot, _ := w.LoadSnapshot(call.Snapshot)
		return snapshot
	}}
}
