package task

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A squash is looked for among this many of the base's newest commits.
const maxBaseCommits = 2000

// judge records whether the current task is over, after a fetch of its branch and its base.
func (w *Watcher) judge(ctx context.Context, base ledger.Base, gone bool, patience Patience) error {
	local := context.WithoutCancel(ctx)
	c, theirs, err := w.RecordPushed(local)
	if err != nil || !c.IsTask || c.Pushed == "" && !gone {
		return err
	}
	// A forge makes an empty repository's first branch its default one.
	if base.Branch == c.Head.Branch {
		return nil
	}
	merged := c.Merged
	if merged == "" && c.Pushed != "" {
		if merged, err = w.mergedByHistory(local, c, base, cmp.Or(theirs, c.Pushed)); err != nil {
			return err
		}
	}
	if merged == "" && (patience == AskForge || gone) {
		merged = w.mergedByForge(ctx, c)
	}
	if (merged != "" || gone) && w.wasRecreated(local, c) {
		return w.Tree.Tasks.Forget(local, c.Head.Branch)
	}
	return w.Change(ctx, c.Head.Branch, func(task *ledger.Task) {
		if task.Base, task.Merged, task.Gone = base, cmp.Or(task.Merged, merged), gone; !task.Over() {
			task.Stuck = ""
		}
	})
}

// wasRecreated reports whether someone has deleted the task's branch, and made one of their own with its name.
func (w *Watcher) wasRecreated(ctx context.Context, c Current) bool {
	moves, _ := w.Tree.Repo.Reflog(ctx, git.BranchRef(c.Head.Branch), maxBaseCommits)
	if len(moves) == 0 {
		return false
	}
	first := moves[len(moves)-1]
	return strings.HasPrefix(first.Action, "branch: Created") && first.ID != c.Created
}

// mergedByHistory returns the branch's commit that the base has taken in, or "". Only the pushed
// tip counts, since a later commit that takes something back would pass for merged too.
func (w *Watcher) mergedByHistory(ctx context.Context, c Current, base ledger.Base, pushed git.ID) (git.ID, error) {
	baseTip, err := w.Tip(ctx, base)
	if err != nil || baseTip == "" || baseTip == c.Start {
		return "", err
	}
	if merged, err := w.hasTakenIn(ctx, baseTip, pushed, c.Start); err != nil || merged {
		return pushed, err
	}
	return "", nil
}

// hasTakenIn knows a merge by its ancestry, and a squash or a rebase by a commit that has the whole change.
func (w *Watcher) hasTakenIn(ctx context.Context, baseTip, tip, start git.ID) (bool, error) {
	repo := w.Tree.Repo
	fork, err := repo.MergeBase(ctx, baseTip, tip)
	if err != nil || fork == tip {
		empty, _ := repo.Contains(ctx, start, tip)
		return err == nil && !empty, err
	}
	since, err := repo.Log(ctx, git.Range{From: []git.ID{baseTip}, Not: []git.ID{fork}, Limit: maxBaseCommits})
	if err != nil || len(since) == 0 {
		return false, err
	}
	change, err := w.Tree.Between(ctx, fork, tip)
	if err != nil {
		return false, err
	}
	touched, err := repo.CommitChanges(ctx, git.IDs(since), git.NoRenames)
	if err != nil {
		return false, err
	}
	for _, commit := range mayHaveChange(since, touched, change) {
		if has, err := repo.HasChangesOf(ctx, commit, tip); err != nil || has {
			return has, err
		}
	}
	return false, nil
}

// mayHaveChange picks the commits that are worth a trial merge, oldest first: those that touch
// one of the change's files once all of them have been touched. An empty change has none.
func mayHaveChange(newestFirst []git.Commit, touched []git.Change, change ledger.ByPath[git.Change]) (candidates []git.Commit) {
	pathsOf := map[git.ID][]string{}
	for _, touch := range touched {
		if _, ours := change[touch.Path]; ours {
			pathsOf[touch.Commit] = append(pathsOf[touch.Commit], touch.Path)
		}
	}
	untouched := maps.Clone(change)
	for _, commit := range slices.Backward(newestFirst) {
		for _, path := range pathsOf[commit.ID] {
			delete(untouched, path)
		}
		if len(untouched) == 0 && len(pathsOf[commit.ID]) > 0 {
			candidates = append(candidates, commit)
		}
	}
	return candidates
}

// mergedByForge finds a merge that changed the work on its way in. History alone must do if the forge fails.
func (w *Watcher) mergedByForge(ctx context.Context, c Current) git.ID {
	if c.Request.Number == 0 {
		return ""
	}
	limited, end := w.Reporter.Step(ctx, min(w.Timeout, forgePatience), "asking whether the pull request is merged")
	defer end()
	_, client, err := w.connect(limited, c.Base, c.Head.Branch)
	merged, head := false, git.ID("")
	if err == nil {
		var request forge.PullRequest
		request, err = client.Get(limited, c.Request.Number)
		merged, head = request.State == ledger.Merged, request.Head
	}
	if err != nil {
		w.Reporter.Log("could not ask whether the pull request is merged: " + phrase.ErrorText(err))
	}
	if !merged {
		return ""
	}
	// A head that was never fetched is a reviewer's, and lies on top of what was pushed.
	ours, _ := w.Tree.Repo.Log(context.WithoutCancel(ctx), git.Range{From: []git.ID{c.Head.Commit}, Not: []git.ID{c.Start}, Limit: maxBaseCommits})
	if !slices.Contains(git.IDs(ours), head) {
		return c.Pushed
	}
	return head
}
