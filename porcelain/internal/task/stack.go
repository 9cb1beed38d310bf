package task

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// inherit returns a task's parent and inherited work as they stand once its target is this one.
func (w *Watcher) inherit(ctx context.Context, c Current, target ledger.Base) (parent ledger.Path, inherited ledger.Inherited, err error) {
	into, err := w.Tip(ctx, target)
	if err != nil || into == "" {
		return c.Parent, c.Inherited, err
	}
	parent, taken, err := w.pastMergedParents(ctx, c.Parent, target)
	if err == nil && len(taken) == 0 && target != c.Base {
		taken, err = w.formerTargetIn(ctx, c.Base, into)
	}
	if err == nil && c.Parent != "" {
		var rebased []git.ID
		rebased, err = w.rebasedBelow(ctx, c, into)
		taken = append(taken, rebased...)
	}
	if err == nil && len(taken) == 0 && parent != "" {
		taken, err = w.inheritedBelow(ctx, c, parent, target)
	}
	if err != nil || len(taken) == 0 {
		return parent, c.Inherited, err
	}
	shared, err := w.newestShared(ctx, c, taken, into)
	return parent, ledger.Inherited{Commit: shared, Into: into}, err
}

// newestShared finds how much of a branch lies under commits whose work into has. Only the branch's own history is safe from git's pruning.
func (w *Watcher) newestShared(ctx context.Context, c Current, taken []git.ID, into git.ID) (newest git.ID, err error) {
	for _, commit := range taken {
		shared := c.Start
		if here, _ := w.Tree.Repo.HasCommit(ctx, commit); here && c.Head.Commit != "" {
			if shared, err = w.Tree.Repo.MergeBase(ctx, c.Head.Commit, commit); err != nil {
				return "", err
			}
		}
		if newest == "" || !w.contains(ctx, newest, shared) && !w.contains(ctx, into, shared) {
			newest = shared
		}
	}
	return newest, nil
}

// contains is for commits that git may have pruned, so that an error is a no.
func (w *Watcher) contains(ctx context.Context, tip, commit git.ID) bool {
	contained, _ := w.Tree.Repo.Contains(ctx, tip, commit)
	return contained
}

// pastMergedParents goes down a stack to the first task that is not merged. It also returns the newest
// work that has reached target that way: as it was merged, and as it was pushed, if a reviewer has rebased it.
func (w *Watcher) pastMergedParents(ctx context.Context, parent ledger.Path, target ledger.Base) (open ledger.Path, merged []git.ID, err error) {
	for depth := 0; parent != "" && depth < maxStack; depth++ {
		below, err := w.On(ctx, string(parent))
		if err != nil || below.Merged == "" {
			return parent, merged, err
		}
		reached, err := w.pastMerged(ctx, below.Base)
		if err != nil {
			return parent, merged, err
		}
		if reached == target && merged == nil {
			merged = []git.ID{below.Merged}
			if below.Head.Commit != "" && !w.contains(ctx, below.Head.Commit, below.Merged) {
				merged = append(merged, below.Pushed)
			}
		}
		parent = below.Parent
	}
	return parent, merged, nil
}

// formerTargetIn serves where the task below is another clone's. It returns a former target's tip, if the new one has taken that in.
func (w *Watcher) formerTargetIn(ctx context.Context, former ledger.Base, into git.ID) ([]git.ID, error) {
	tip, err := w.Tip(ctx, former)
	if err != nil || tip == "" {
		return nil, err
	}
	return w.ifTakenIn(ctx, into, tip)
}

// rebasedBelow returns the commit that a stacked task stands on, if its target now has that work under other ids.
func (w *Watcher) rebasedBelow(ctx context.Context, c Current, into git.ID) ([]git.ID, error) {
	var under git.ID
	switch {
	case !w.contains(ctx, c.Inherited.Commit, c.Start):
		under = c.Start
	case w.contains(ctx, c.Head.Commit, c.Inherited.Into):
		under = c.Inherited.Into
	default:
		under = c.Inherited.Commit
	}
	if w.contains(ctx, into, under) || !w.contains(ctx, c.Head.Commit, under) {
		return nil, nil
	}
	return w.ifTakenIn(ctx, into, under)
}

// inheritedBelow serves a task that has the same target as the one below it, as it has once that is closed.
// It returns the merged work that both start with, if that is news.
func (w *Watcher) inheritedBelow(ctx context.Context, c Current, parent ledger.Path, target ledger.Base) ([]git.ID, error) {
	below, err := w.On(ctx, string(parent))
	work := below.Inherited.Commit
	if err != nil || below.Base != target || w.contains(ctx, c.Inherited.Commit, work) {
		return nil, err
	}
	if caughtUp := w.contains(ctx, c.Head.Commit, below.Inherited.Into); caughtUp || !w.contains(ctx, c.Head.Commit, work) {
		return nil, nil
	}
	return []git.ID{work}, nil
}

func (w *Watcher) ifTakenIn(ctx context.Context, into, commit git.ID) ([]git.ID, error) {
	if taken, err := w.hasTakenIn(ctx, into, commit, ""); err != nil || !taken {
		return nil, err
	}
	return []git.ID{commit}, nil
}

// Course is a move that a task's branch has to make.
type Course struct {
	// To is where it goes, at the commit Tip. Tip is empty if it need not move.
	To  git.RemoteBranch
	Tip git.ID
	// Taken are the branch's commits that Tip has, with all below them, perhaps under other ids.
	Taken git.ID
	// ByMerge is true where the commits have been pushed, so that to replay them would take force.
	ByMerge bool
}

// Course works out, from the last look, where the current task must move without being asked:
// after a rebase of its branch on the remote, and after a merge or a rebase of work that it starts with.
func (w *Watcher) Course(ctx context.Context) (Course, error) {
	c, theirs, err := w.RecordPushed(ctx)
	if err != nil || !c.IsTask || c.Over() || c.Merging != "" {
		return Course{}, err
	}
	if c.Pushed != "" {
		if level, err := w.Tree.Repo.Contains(ctx, c.Head.Commit, theirs); err != nil {
			return Course{}, err
		} else if !level {
			return w.afterRebase(ctx, c, theirs)
		}
	}
	if taken, err := w.MergedWork(ctx, c); err != nil || taken == "" {
		return Course{}, err
	}
	course, err := w.ToTarget(ctx, c)
	course.ByMerge = c.Pushed != ""
	return course, err
}

// afterRebase follows a branch that was rewritten on the remote, if it still has every change that was pushed.
func (w *Watcher) afterRebase(ctx context.Context, c Current, theirs git.ID) (Course, error) {
	if kept, err := w.Tree.Repo.Contains(ctx, theirs, c.Pushed); err != nil || kept {
		return Course{}, err
	}
	if keptHere, err := w.Tree.Repo.Contains(ctx, c.Head.Commit, c.Pushed); err != nil || !keptHere {
		return Course{}, err
	}
	if whole, err := w.hasTakenIn(ctx, theirs, c.Pushed, c.Start); err != nil || !whole {
		return Course{}, err
	}
	to, _, err := w.Planner.Target(ctx, c.Head.Branch)
	return Course{To: to, Tip: theirs, Taken: c.Pushed}, err
}

// ToTarget is the course that brings a task's target in: by a merge, or once the task is merged by a replay of the later work.
func (w *Watcher) ToTarget(ctx context.Context, c Current) (course Course, err error) {
	config, err := w.Tree.Config(ctx)
	if err != nil || c.Base.Remote == "" {
		return course, err
	}
	tip, err := w.Tip(ctx, c.Base)
	if err != nil {
		return course, err
	}
	course = Course{To: config.RemoteBranch(c.Base.Remote, c.Base.Branch), Tip: tip, ByMerge: c.Merged == ""}
	if !course.ByMerge && tip != c.Head.Commit {
		course.Taken, err = w.LastMerged(ctx, c)
		return course, err
	}
	if level, err := w.Tree.Repo.Contains(ctx, c.Head.Commit, tip); err != nil || level {
		return Course{}, err
	}
	course.Taken, err = w.MergedWork(ctx, c)
	return course, err
}
