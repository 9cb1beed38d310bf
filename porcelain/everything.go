package porcelain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

// everything is all that a worktree has not published.
type everything struct {
	head     git.Head
	index    *git.Repo
	tree     git.ID
	changes  []git.Change
	unpushed *outgoing
	pushes   bool
	confirm  string
}

func (w *site) gatherEverything(ctx context.Context) (all everything, err error) {
	if all.head, err = w.tree.Repo.Head(ctx); err != nil {
		return all, err
	}
	busy, err := w.tree.Obstacle(ctx, all.head)
	if err != nil {
		return all, err
	}
	listing, err := w.tree.Repo.ListIndex(ctx, nil)
	if err != nil {
		return all, err
	}
	if listing.Unmerged && busy == nil {
		busy = hold.New(hold.Busy, "the index has unmerged paths")
	}
	if busy != nil {
		return all, phrase.Problemf("cannot publish %s: %s", phrase.Show(w.tree.Repo.Top), busy.Detail).Hint("git status says what to do first")
	}
	to, pushes, err := w.pushTarget(ctx, all.head.Branch)
	if err != nil {
		return all, err
	}
	if all.pushes, all.unpushed = pushes, (&outgoing{}); pushes {
		if err := w.askRemote(ctx, to); err != nil {
			return all, err
		}
		if all.unpushed, err = w.unpushed(ctx, all.head.Branch, to, 0); err != nil {
			return all, err
		}
	}
	if all.index, err = w.stageEverything(ctx); err != nil {
		return all, err
	}
	if all.tree, err = all.index.WriteTree(ctx); err != nil {
		return all, err
	}
	if all.changes, err = w.tree.Repo.Between(ctx, all.head.Commit, all.tree, git.FindRenames); err != nil {
		return all, err
	}
	config, err := w.tree.Config(ctx)
	if len(all.changes)+len(all.unpushed.commits) > 0 {
		bound := fmt.Sprintf("%q", []any{w.tree.Repo.Top, all.head, all.tree, to, config.RemoteURL(to.Remote), git.IDs(all.unpushed.commits)})
		all.confirm = fmt.Sprintf("%.6x", sha256.Sum256([]byte(bound)))
	}
	return all, err
}

// askRemote finds out what the remote really has. It may have been rewound, or replaced,
// since the last fetch. If it is out of reach, the remote-tracking refs have to do.
func (w *site) askRemote(ctx context.Context, to git.RemoteBranch) error {
	config, err := w.tree.Config(ctx)
	if err != nil {
		return err
	}
	limited, end := w.reporter.Step(ctx, w.opts.PullTimeout, "asking "+to.Remote+" for its branches")
	defer end()
	branches, err := w.tree.Repo.RemoteBranches(limited, cmp.Or(config.Get("remote."+to.Remote+".pushurl"), to.Remote))
	if err != nil {
		return nil
	}
	if tip, exists := branches[to.Branch]; exists {
		branches = map[string]git.ID{to.Branch: tip}
	}
	w.onRemote = []git.ID{}
	for branch, tip := range branches {
		if tip == "" {
			if tip, err = w.tree.Repo.Resolve(ctx, config.RemoteBranch(to.Remote, branch).Tracking); err != nil {
				return err
			}
		}
		w.onRemote = append(w.onRemote, tip)
	}
	return nil
}
