package browse

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Stranded returns the files of a turn that were uncommitted when its worktree was deleted, and that are not back yet.
func (b *Browser) Stranded(ctx context.Context, record *timeline.Record) []string {
	if record.Undone || record.Ended == nil || b.Store.Expired(record.Ended.At) || !b.LostItsWorktree(ctx, record) {
		return nil
	}
	waiting := ledger.ByPath[timeline.Version]{}
	for _, file := range b.uncommitted(record) {
		if file.After.NoCopy == "" && !file.After.Same(file.Before) {
			waiting[string(file.Path)] = file.After
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	// A person may have committed or copied the work before the worktree went.
	tip, _ := b.Tree.Repo.Resolve(ctx, git.BranchRef(string(record.Branch)))
	committed, _ := b.Tree.Repo.EntriesAt(ctx, tip, waiting.Paths())
	return slices.DeleteFunc(waiting.Paths(), func(path string) bool {
		here, _ := b.Tree.ReadFile(ctx, path, ledger.Image{}, timeline.LargestCopy)
		wanted := waiting[path]
		return here.Digest == wanted.Digest && here.Exists() == wanted.Exists() || tip != "" && committed[path].ID == wanted.Digest
	})
}

// uncommitted is for an adopted turn what its adopter had not committed.
func (b *Browser) uncommitted(record *timeline.Record) []timeline.File {
	if last := b.lastHeir(record); last != record && !record.Rescued {
		return (&timeline.Record{Changes: record.Changes, Waiting: last.Waiting}).Uncommitted()
	}
	return record.Uncommitted()
}

// LostItsWorktree reports whether a turn's worktree is gone. That is also so if a new worktree has taken its name.
func (b *Browser) LostItsWorktree(ctx context.Context, record *timeline.Record) bool {
	if _, alive := b.Store.GitDirOf(record.Origin); !alive {
		return true
	}
	last := b.lastHeir(record)
	_, known := b.queueOf(ctx, record.Origin).Turns[last.Turn.ID]
	return record.GitDir != "." && !known && last.Waiting != nil
}

// Loss is a turn whose uncommitted files went with its worktree.
type Loss struct {
	*timeline.Record
	Paths []string
}

// Losses lists the work that went with deleted worktrees, oldest first.
func (b *Browser) Losses(ctx context.Context) []Loss {
	var losses []Loss
	for _, id := range b.Store.Waiting() {
		if record, err := b.Store.Read(id); err == nil {
			if paths := b.Stranded(ctx, record); len(paths) > 0 {
				losses = append(losses, Loss{record, paths})
			}
		}
	}
	slices.SortFunc(losses, func(a, b Loss) int { return cmp.Compare(a.Rank, b.Rank) })
	return losses
}
