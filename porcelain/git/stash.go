package git

import "context"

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
