package worktree

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/git"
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
