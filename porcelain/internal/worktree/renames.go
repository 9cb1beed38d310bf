package worktree

import (
	"context"
	"os"
	"path/filepath"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// RenamesOnDisk lets git compare new files where they lie, since a file held for its name must not be copied into the
// repository. Entries without stat data, in a copy of the index at scratch, make it read the worktree.
func (w *Worktree) RenamesOnDisk(ctx context.Context, scratch string, head git.ID, added map[string]git.Mode) ([]git.Change, error) {
	probe, err := w.Repo.CopyIndex(scratch)
	if err != nil {
		return nil, err
	}
	placeholders := map[string]git.Entry{}
	for path, mode := range added {
		if mode != git.Gitlink {
			placeholders[path] = git.Entry{Mode: mode, ID: head}
		}
	}
	if err := probe.SetEntries(ctx, placeholders); err != nil {
		return nil, err
	}
	return probe.WorktreeRenames(ctx, head)
}

// StageRecased does for `mv readme.md README.md` what `git mv` would have done, given what a command has moved.
// Where the file system ignores case, git sees no such rename until the index has it.
func (w *Worktree) StageRecased(ctx context.Context, moved []ledger.Path) error {
	renamed, wanted := map[string]string{}, map[string]bool{}
	for _, source := range moved {
		from, to := w.Names.AsTracked(ctx, string(source)), w.Names.OnDisk(string(source))
		if filepath.Base(from) == filepath.Base(to) {
			continue
		}
		if _, err := os.Lstat(w.File(to)); err == nil {
			for _, path := range w.Names.TrackedAt(ctx, from) {
				renamed[path], wanted[path] = to+path[len(from):], true
			}
		}
	}
	if len(renamed) == 0 {
		return nil
	}
	staged, err := w.Repo.LookUp(ctx, wanted)
	if err != nil {
		return err
	}
	entries := map[string]git.Entry{}
	for from, to := range renamed {
		entries[from], entries[to] = git.Entry{}, staged[from].Entry
	}
	return git.RetryOnLock(func() error { return w.Repo.SetEntries(ctx, entries) })
}
