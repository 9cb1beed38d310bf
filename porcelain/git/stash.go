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

// StashChanges returns what applying each stash would change. A Change's Commit is the stash's ID or Untracked.
func (r *Repo) StashChanges(ctx context.Context, stashes []Stash) ([]Change, error) {
	var commits []Commit
	for _, stash := range stashes {
		if commits = append(commits, Commit{ID: stash.ID, Parents: []ID{stash.Base}}); stash.Untracked != "" {
			commits = append(commits, Commit{ID: stash.Untracked})
		}
	}
	return r.FirstParentChanges(ctx, commits)
}
