package git

import (
	"context"
	"fmt"
	"slices"
)

// StashRef is the ref whose reflog lists the stashes.
const StashRef = "refs/stash"

// Stash is one entry of `git stash list`.
type Stash struct {
	ID   ID `json:"id"`
	Base ID `json:"base"`
	// Untracked is the commit that holds its untracked files, if it has any.
	Untracked ID `json:"untracked,omitempty"`
}

// Stashes lists the latest stashes. There must be at least one.
func (r *Repo) Stashes(ctx context.Context, limit int) ([]Stash, error) {
	commits, err := r.Reflog(ctx, StashRef, limit)
	stashes := make([]Stash, len(commits))
	for i, commit := range commits {
		stashes[i] = Stash{ID: commit.ID, Base: commit.Parent()}
		if len(commit.Parents) == 3 {
			stashes[i].Untracked = commit.Parents[2]
		}
	}
	return stashes, err
}

// StashChanges returns what applying each stash would change. A Change's Commit is the stash's ID or Untracked.
func (r *Repo) StashChanges(ctx context.Context, stashes []Stash) ([]Change, error) {
	var pairs []byte
	for _, stash := range stashes {
		pairs = append(fmt.Appendf(pairs, "%s %s\n", stash.ID, stash.Base), joinLines("", []ID{stash.Untracked})...)
	}
	out, err := r.run(ctx, command{args: slices.Concat([]string{"diff-tree", "--stdin", "-r", "--root", string(NoRenames)}, rawDiff), stdin: pairs})
	if err != nil {
		return nil, err
	}
	return parseRawDiff(out.stdout)
}
