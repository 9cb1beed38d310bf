package origin

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// MostCommits is how many commits of one command are looked at.
const MostCommits = 500

// Record returns a turn's record of a commit, from any branch or worktree, or nil.
func (f *Finder) Record(ctx context.Context, id git.ID) *ledger.Commit {
	if record := f.Ledger.Commit(id, ""); record != nil {
		return record
	}
	if f.elsewhere == nil {
		f.elsewhere = map[git.ID]bool{}
		for _, dir := range f.Tree.Repo.OtherDirs() {
			if l, err := ledger.Peek(ctx, dir); err == nil {
				for _, commit := range l.Commits {
					f.elsewhere[commit.ID] = commit.Blocked == "" && l.AllFinished(commit.Turns)
				}
			}
		}
	}
	if f.elsewhere[id] {
		return &ledger.Commit{ID: id}
	}
	return nil
}

// IsATurns reports whether a commit or a stash holds only the work of turns.
func (f *Finder) IsATurns(ctx context.Context, id git.ID) bool {
	if record := f.Record(ctx, id); record != nil {
		return record.Blocked == ""
	}
	return slices.Contains(f.Ledger.Retired, id)
}
