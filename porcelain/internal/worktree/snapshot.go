package worktree

import (
	"context"
	"iter"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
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
	snapshot := &ledger.Snapshot{Taken: time.Now(), Ignored: ledger.ByPath[ledger.Image]{}, Overlooked: ledger.ByPath[ledger.Image]{}}
	var err error
	snapshot.Head, err = w.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	status, err := w.Repo.CachedStatus(ctx, w.Store.StatusCache())
	if err != nil {
		return nil, err
	}
	snapshot.Dirty, err = w.readDirty(ctx, status.Dirty, earlier)
	if err != nil {
		return nil, err
	}
	for _, path := range status.Ignored {
		snapshot.Ignored[path], _ = ledger.Capture(w.File(path), ledger.Image{}, 0)
	}
	for _, path := range status.HiddenEdits {
		snapshot.Overlooked[path], _ = ledger.Capture(w.File(path), ledger.Image{}, 0)
	}
	return snapshot, nil
}

// readDirty images the files that are not litter.
func (w *Worktree) readDirty(ctx context.Context, files []git.DirtyFile, earlier *ledger.Snapshot) (ledger.ByPath[ledger.DirtyFile], error) {
	litter := filters.LitterIn(w.Repo.Top)
	images := make([]*ledger.Image, len(files))
	err := parallel.Shares(len(files), func(taken iter.Seq[int]) error {
		for i := range taken {
			file, limit := files[i], int64(largestUntrackedImage)
			if litter(file.Path, file.Tracked()) {
				continue
			}
			if file.Tracked() {
				limit = ledger.LargestImage
			}
			image, err := w.ReadFile(ctx, file.Path, earlier.Dirty[file.Path].Image, limit)
			if err != nil {
				return err
			}
			images[i] = &image
		}
		return nil
	})
	dirty := make(ledger.ByPath[ledger.DirtyFile], len(files))
	for i, file := range files {
		if images[i] != nil {
			dirty[file.Path] = ledger.DirtyFile{Image: *images[i], Head: file.Head, Index: file.Index, Tracked: file.Tracked()}
		}
	}
	return dirty, err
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

// stashedByHook recognises a file whose edits are out of sight. The pre-commit framework
// and lint-staged put unstaged edits aside while they run, and their return must
// not be taken for the work of whichever call is running then.
func (w *Worktree) stashedByHook(l *ledger.Ledger, path string, now ledger.Image) (ledger.DirtyFile, bool) {
	file, wasDirty := w.BeforeHooks(l).Dirty[path]
	if !wasDirty || !file.Head.Exists() {
		return file, false
	}
	planned := l.Intent.Commit.Files[path]
	return file, w.IsBlob(path, now, file.Head.ID) || planned.Separated && w.IsBlob(path, now, planned.New.ID)
}

// BeforeHooks is what was uncommitted when the hooks of the commit in progress began, if there is one.
func (w *Worktree) BeforeHooks(l *ledger.Ledger) *ledger.Snapshot {
	if l.Intent != nil && l.Intent.Commit != nil && l.Intent.Commit.Snapshot != "" {
		if snapshot, err := w.LoadSnapshot(l.Intent.Commit.Snapshot); err == nil {
			return snapshot
		}
	}
	return &ledger.Snapshot{}
}

// Unstash puts the files whose edits a git hook has put aside into a snapshot as their authors left them.
func (w *Worktree) Unstash(l *ledger.Ledger, snapshot *ledger.Snapshot) {
	for path, earlier := range w.BeforeHooks(l).Dirty {
		now, dirty := snapshot.Dirty[path]
		if !dirty {
			now.Image.Digest = earlier.Head.ID
		}
		if file, ok := w.stashedByHook(l, path, now.Image); ok {
			snapshot.Dirty[path] = file
		}
	}
}
