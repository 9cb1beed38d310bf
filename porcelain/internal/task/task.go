// Package task follows a repository's tasks: their target, their pull request and their merge.
// It asks remotes and forges, and records what it learns. It moves no file, so it needs no lock.
package task

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Options are the settings that bear on tasks.
type Options struct {
	// BaseRemote and BaseBranch override what is found, and so do Forge and ForgeURL.
	BaseRemote, BaseBranch string
	Forge                  forge.Kind
	ForgeURL               string
	Connect                forge.Connect
	// Timeout is for each question to a remote or a forge.
	Timeout time.Duration
}

// Watcher follows the tasks of one worktree.
type Watcher struct {
	Options
	Tree     *worktree.Worktree
	Planner  push.Planner
	Fetcher  *pull.Fetcher
	Reporter *report.Reporter
}

// Current is what is checked out, with its record if it is a task's branch.
type Current struct {
	ledger.Task
	Head   git.Head
	IsTask bool
	// IsParked is true for a detached HEAD that stands in for Base.
	IsParked bool
}

// Current reads HEAD and its task. Where refs are plain files, it starts no git.
func (w *Watcher) Current(ctx context.Context) (c Current, err error) {
	if c.Head, err = w.Tree.Repo.Head(ctx); err != nil {
		return c, err
	}
	if c.Head.Branch != "" {
		c.Task, c.IsTask, err = w.Tree.Tasks.Get(c.Head.Branch)
		return c, err
	}
	l, err := w.Tree.Store.Read(ctx)
	if err == nil && c.Head.Commit != "" && c.Head.Commit == l.Flow.Parked.Commit {
		c.Base, c.IsParked = l.Flow.Parked.Base, true
	}
	return c, err
}

// On is Current for a branch that need not be checked out. It has no commit if the branch has been deleted here.
func (w *Watcher) On(ctx context.Context, branch string) (c Current, err error) {
	c.Head.Branch = branch
	if c.Head.Commit, err = w.Tree.Repo.Resolve(ctx, git.BranchRef(branch)); err != nil {
		return c, err
	}
	c.Task, c.IsTask, err = w.Tree.Tasks.Get(branch)
	return c, err
}

// Change updates the record of a branch, if it has one.
func (w *Watcher) Change(ctx context.Context, branch string, change func(*ledger.Task)) error {
	return w.Tree.Tasks.Change(ctx, branch, change)
}

// RecordPushed remembers what the remote has of the current task, since a prune would take that knowledge away.
// It returns the task as it then stands, and the remote's tip as last seen.
func (w *Watcher) RecordPushed(ctx context.Context) (c Current, theirs git.ID, err error) {
	if c, err = w.Current(ctx); err != nil || !c.IsTask {
		return c, "", err
	}
	return w.RecordPushedOn(ctx, c.Head.Branch)
}

// RecordPushedOn is RecordPushed for any branch.
func (w *Watcher) RecordPushedOn(ctx context.Context, branch string) (c Current, theirs git.ID, err error) {
	if c, err = w.On(ctx, branch); err != nil || !c.IsTask || c.Head.Commit == "" {
		return c, "", err
	}
	to, _, err := w.Planner.Target(ctx, c.Head.Branch)
	if err != nil || to.Remote == "" {
		return c, "", err
	}
	if theirs, err = w.Tree.Repo.Resolve(ctx, to.Tracking); err != nil || theirs == "" || theirs == c.Pushed {
		return c, theirs, err
	}
	shared := theirs
	if theirs != c.Head.Commit {
		shared, err = w.Tree.Repo.MergeBase(ctx, c.Head.Commit, theirs)
	}
	// A reviewer's rebase shares less than was pushed.
	if grew, _ := w.Tree.Repo.Contains(ctx, shared, c.Pushed); err != nil || !grew && theirs != c.Head.Commit || shared == c.Start {
		return c, theirs, err
	}
	c.Pushed = shared
	return c, theirs, w.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Pushed = shared })
}
