package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
)

// Unpublished is all that a worktree has not published.
type Unpublished struct {
	Head git.Head
	// Index is private, and differs from Head by Changes.
	Index   *git.Repo
	Changes []git.Change
	// Unpushed is empty unless the branch is one that Pushes.
	Unpushed *push.Outgoing
	Pushes   bool
	// OnRemote is what the remote has, or nil if it is out of reach.
	OnRemote []git.ID
	// Confirm is bound to all of this. It is empty if there is nothing to publish.
	Confirm string
	tree    git.ID
}

// Gather finds all changes, as `git add -A` would, and all unpushed commits.
func (r *Reviewer) Gather(ctx context.Context) (all Unpublished, err error) {
	all.Head, err = r.Tree.Repo.Head(ctx)
	if err != nil {
		return all, err
	}
	busy, err := r.Tree.Obstacle(ctx, all.Head)
	if err != nil {
		return all, err
	}
	unmerged, err := r.Tree.Repo.HasUnmerged(ctx)
	if err != nil {
		return all, err
	}
	if unmerged && busy == nil {
		busy = hold.New(hold.Busy, "the index has unmerged paths")
	}
	if busy != nil {
		return all, phrase.Problemf("cannot publish %s: %s", phrase.Quote(r.Tree.Repo.Top), busy.Detail).Hint("git status says what to do first")
	}
	to, pushes, err := r.Planner.Target(ctx, all.Head.Branch)
	if err != nil {
		return all, err
	}
	all.Pushes, all.Unpushed = pushes, (&push.Outgoing{})
	if pushes {
		all.OnRemote, err = r.askRemote(ctx, to)
		if err != nil {
			return all, err
		}
		all.Unpushed, err = r.Planner.Unpushed(ctx, all.Head.Branch, to, push.Request{OnRemote: all.OnRemote})
		if err != nil {
			return all, err
		}
	}
	all.Index, err = r.stageEverything(ctx)
	if err != nil {
		return all, err
	}
	all.tree, err = all.Index.WriteTree(ctx)
	if err != nil {
		return all, err
	}
	all.Changes, err = r.Tree.Repo.Between(ctx, all.Head.Commit, all.tree, git.FindRenames)
	if err != nil {
		return all, err
	}
	config, err := r.Tree.Config(ctx)
	if len(all.Changes)+len(all.Unpushed.Commits) > 0 {
		bound := fmt.Sprintf("%q", []any{r.Tree.Repo.Top, all.Head, all.tree, to, config.RemoteURL(to.Remote), git.IDs(all.Unpushed.Commits)})
		all.Confirm = fmt.Sprintf("%.6x", sha256.Sum256([]byte(bound)))
	}
	return all, err
}

// askRemote finds out what the remote really has. It may have been rewound, or replaced,
// since the last fetch. If it is out of reach, the remote-tracking refs have to do.
func (r *Reviewer) askRemote(ctx context.Context, to git.RemoteBranch) (tips []git.ID, err error) {
	config, err := r.Tree.Config(ctx)
	if err != nil {
		return tips, err
	}
	limited, end := r.Meter.Step(ctx, r.Timeout, "asking "+to.Label()+" for its branches")
	defer end()
	branches, err := r.Tree.Repo.RemoteBranches(limited, cmp.Or(config.Get("remote."+to.Remote+".pushurl"), to.Remote))
	if err != nil {
		return tips, nil
	}
	if tip, exists := branches[to.Branch]; exists {
		branches = map[string]git.ID{to.Branch: tip}
	}
	tips = []git.ID{}
	for branch, tip := range branches {
		if tip == "" {
			if tip, err = r.Tree.Repo.Resolve(ctx, config.RemoteBranch(to.Remote, branch).Tracking); err != nil {
				return tips, err
			}
		}
		tips = append(tips, tip)
	}
	return tips, nil
}
