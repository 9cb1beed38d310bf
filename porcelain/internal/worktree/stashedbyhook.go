package worktree

import "github.com/hermes-git/hermes-git/porcelain/ledger"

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
