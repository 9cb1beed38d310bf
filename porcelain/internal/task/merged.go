package task

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A squash is looked for among this many of the base's newest commits.
const maxBaseCommits = 2000

// judge records what a look has found.
func (w *Watcher) judge(ctx context.Context, branch string, seen sighting) error {
	c, theirs, err := w.RecordPushedOn(ctx, branch)
	if isRemotesFirst := seen.target.Branch == branch; err != nil || !c.IsTask || isRemotesFirst {
		return err
	}
	if seen.gone && w.wasRecreated(ctx, c) {
		return w.Tree.Tasks.Forget(ctx, branch)
	}
	parent, inherited, err := w.inherit(ctx, c, seen.target)
	if err != nil {
		return err
	}
	merged := c.Merged
	if merged == "" && c.Pushed != "" {
		if merged, err = w.findMerge(ctx, c, theirs, seen); err != nil {
			return err
		}
	}
	return w.Change(ctx, branch, func(task *ledger.Task) {
		task.Base, task.Parent, task.Inherited = seen.target, parent, inherited
		task.Merged, task.Gone = cmp.Or(task.Merged, merged), seen.gone
		task.Earlier = slices.DeleteFunc(task.Earlier, func(id git.ID) bool { return slices.Contains(c.Earlier, id) })
		if !task.Over() {
			task.Stuck = ""
		}
	})
}

// wasRecreated reports whether someone has deleted the task's branch, and made one of their own with its name.
func (w *Watcher) wasRecreated(ctx context.Context, c Current) bool {
	moves, _ := w.Tree.Repo.Reflog(ctx, git.BranchRef(c.Head.Branch), maxBaseCommits)
	if len(moves) == 0 || slices.Contains(git.IDs(moves), c.Pushed) {
		return false
	}
	first := moves[len(moves)-1]
	hasWork, _ := w.Tree.Repo.Contains(ctx, c.Head.Commit, c.Pushed)
	return strings.HasPrefix(first.Action, "branch: Created") && (first.ID != c.Created || !hasWork)
}

// findMerge returns the newest of the branch's commits that its target has taken in, or "".
func (w *Watcher) findMerge(ctx context.Context, c Current, theirs git.ID, seen sighting) (git.ID, error) {
	// Only what was pushed counts, since a later commit that takes something back would pass for merged too.
	tips := []git.ID{c.Pushed, cmp.Or(theirs, c.Pushed)}
	// A merge may have come between two pushes. Where a forge answers, it says so.
	if seen.request.Number == 0 {
		tips = slices.Concat(c.Earlier, tips)
	}
	target, err := w.Tip(ctx, seen.target)
	if err != nil {
		return "", err
	}
	if target != "" && target != c.Start {
		for _, tip := range slices.Backward(slices.Compact(tips)) {
			if merged, err := w.hasTakenIn(ctx, target, tip, c.Start); err != nil || merged {
				return tip, err
			}
		}
	}
	if c.Request.State != ledger.Merged {
		return "", nil
	}
	// The forge knows of a merge that changed the work on its way in. A head that is not among ours is a reviewer's, on top of them.
	ours, err := w.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Head.Commit, c.Pushed}, Not: []git.ID{c.Start}, Limit: maxBaseCommits})
	if slices.Contains(git.IDs(ours), seen.request.Head) {
		return seen.request.Head, err
	}
	return c.Pushed, err
}

// LastMerged returns the commit of a merged task above which its later work starts.
func (w *Watcher) LastMerged(ctx context.Context, c Current) (git.ID, error) {
	// If a reviewer rewrote the branch or added to it, all that was pushed went in, perhaps under other ids.
	if isOurs, err := w.Tree.Repo.Contains(ctx, c.Head.Commit, c.Merged); err != nil || !isOurs {
		return c.Pushed, err
	}
	return c.Merged, nil
}

// hasTakenIn knows a merge by its ancestry, and a squash or a rebase by a commit that has the whole change.
func (w *Watcher) hasTakenIn(ctx context.Context, baseTip, tip, start git.ID) (bool, error) {
	repo := w.Tree.Repo
	fork, err := repo.MergeBase(ctx, baseTip, tip)
	if err != nil || fork == "" {
		return false, err
	}
	if fork == tip {
		empty, _ := repo.Contains(ctx, start, tip)
		return !empty, nil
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
		if has, err := w.hasChange(ctx, commit, tip, change); err != nil || has {
			return has, err
		}
	}
	return false, nil
}

// hasChange reports whether merging tip into a commit would bring nothing. Files may clash only
// because others' lines, such as a reviewer's, stand next to those of the change.
func (w *Watcher) hasChange(ctx context.Context, commit git.Commit, tip git.ID, change ledger.ByPath[git.Change]) (bool, error) {
	repo := w.Tree.Repo
	merge, err := repo.TrialMerge(ctx, commit.ID, tip)
	if err != nil || len(merge.Conflicts) == 0 {
		return err == nil && merge.Tree == commit.Tree, err
	}
	brought, err := repo.Between(ctx, commit.Tree, merge.Tree, git.NoRenames)
	if err != nil || len(brought) != len(merge.Conflicts) {
		return false, err
	}
	for _, clash := range brought {
		own := change[clash.Path]
		if !slices.Contains(merge.Conflicts, clash.Path) || !own.New.Mode.IsFile() || own.New.Mode != clash.Old.Mode {
			return false, nil
		}
		lines, err := origin.StoredLines(ctx, repo, own.Old, own.New, clash.Old)
		if err != nil || !(origin.Diff{Old: lines[0], New: lines[1]}).IsIn(lines[2]) {
			return false, err
		}
	}
	return true, nil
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
