// Package task follows a repository's tasks: their target, their pull request and their merge.
// It asks remotes and forges, and records what it learns. It moves no file, so it needs no lock.
package task

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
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

// Watcher follows a repository's tasks from one of its worktrees.
type Watcher struct {
	Options
	Tree     *worktree.Worktree
	Planner  push.Planner
	Fetcher  *pull.Fetcher
	Reporter *report.Reporter
	Branches session.Branches
	// Session is the caller's.
	Session *session.Current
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
func (w *Watcher) Current(ctx context.Context) (Current, error) {
	head, err := w.Tree.Repo.Head(ctx)
	if err != nil {
		return Current{}, err
	}
	if head.Branch != "" {
		return w.withTask(ctx, head)
	}
	l, err := w.Tree.Store.Read(ctx)
	if err != nil || head.Commit == "" || head.Commit != l.Flow.Parked.Commit {
		return Current{Head: head}, err
	}
	return Current{Head: head, Task: ledger.Task{Base: l.Flow.Parked.Base}, IsParked: true}, nil
}

// On is Current for a branch that need not be checked out. It has no commit if the branch has been deleted here.
func (w *Watcher) On(ctx context.Context, branch string) (Current, error) {
	tip, err := w.Tree.Repo.Resolve(ctx, git.BranchRef(branch))
	if err != nil {
		return Current{}, err
	}
	return w.withTask(ctx, git.Head{Branch: branch, Commit: tip})
}

// withTask takes a branch that has become a shared one for no task.
func (w *Watcher) withTask(ctx context.Context, head git.Head) (Current, error) {
	task, isTask, err := w.Tree.Tasks.Get(head.Branch)
	if err != nil || !isTask {
		return Current{Head: head}, err
	}
	facts, err := w.Branches.Facts(ctx, head.Branch)
	if verdict := admit.Judge(facts); err != nil || verdict == admit.Shared || verdict == admit.Protected {
		return Current{Head: head}, err
	}
	return Current{Head: head, Task: task, IsTask: true}, nil
}

// Standing is Current, with what decides whether the branch takes a push.
func (w *Watcher) Standing(ctx context.Context) (Current, admit.Branch, error) {
	c, theirs, err := w.RecordPushed(ctx)
	if err != nil {
		return c, admit.Branch{}, err
	}
	facts, err := w.Branches.Facts(ctx, c.Head.Branch)
	facts.OnRemote = theirs != ""
	return c, facts, err
}

// NeedsTask reports whether work on what is checked out must start a task. A task that refuses pushes gets no successor, which would too.
func (w *Watcher) NeedsTask(c Current) bool {
	return !c.IsTask && (c.Head.Branch == "" || w.Branches.WhyClosed(c.Head.Branch) != "")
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

// While the remote cannot be asked, this many pushes are remembered, any of which may be the one that was merged.
const maxEarlier = 50

// RecordPushedOn is RecordPushed for any branch.
func (w *Watcher) RecordPushedOn(ctx context.Context, branch string) (c Current, theirs git.ID, err error) {
	if c, err = w.On(ctx, branch); err != nil || !c.IsTask {
		return c, "", err
	}
	to, _, err := w.Planner.Target(ctx, branch)
	if err != nil || to.Remote == "" {
		return c, "", err
	}
	theirs, err = w.Tree.Repo.Resolve(ctx, to.Tracking)
	if err != nil || theirs == "" || theirs == c.Pushed || c.Head.Commit == "" || c.Merged != "" {
		return c, theirs, err
	}
	shared, err := w.sharedWork(ctx, c, theirs)
	if err != nil || shared == "" || shared == c.Pushed {
		return c, theirs, err
	}
	if c.Pushed != "" {
		c.Earlier = lists.Latest(append(slices.Clone(c.Earlier), c.Pushed), maxEarlier)
	}
	c.Pushed, c.PushedAt = shared, time.Now()
	if c.Subject == "" {
		c.Subject = w.firstSubject(ctx, c)
	}
	return c, theirs, w.Change(ctx, branch, func(task *ledger.Task) {
		task.Pushed, task.PushedAt, task.Earlier, task.Subject = c.Pushed, c.PushedAt, c.Earlier, c.Subject
	})
}

// firstSubject serves a task that was started before it had any work.
func (w *Watcher) firstSubject(ctx context.Context, c Current) string {
	target, _ := w.Tip(ctx, c.Base)
	own, _ := w.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Pushed}, Not: []git.ID{c.Start, target}, Limit: maxBaseCommits})
	if len(own) == 0 {
		return ""
	}
	return w.Tree.Redact(own[len(own)-1].Subject())
}

// sharedWork returns the newest of a task's commits that the remote's branch has, or "" if that says nothing new.
func (w *Watcher) sharedWork(ctx context.Context, c Current, theirs git.ID) (shared git.ID, err error) {
	if shared = theirs; theirs != c.Head.Commit {
		shared, err = w.Tree.Repo.MergeBase(ctx, c.Head.Commit, theirs)
	}
	var counts bool
	switch {
	case err != nil, shared == c.Start, shared == "":
	case c.Pushed == "":
		counts, err = w.isOwnWork(ctx, c, shared)
	case shared == theirs:
		counts = true
	default:
		// A reviewer's rebase shares less than was pushed.
		counts, err = w.Tree.Repo.Contains(ctx, shared, c.Pushed)
	}
	if !counts {
		return "", err
	}
	return shared, err
}

// isOwnWork tells a task's first push from another's branch of the same name, which shares only what both started from.
func (w *Watcher) isOwnWork(ctx context.Context, c Current, commit git.ID) (bool, error) {
	l, err := w.Tree.Store.Read(ctx)
	if err != nil {
		return false, err
	}
	if record := l.Commit(commit, c.Head.Branch); record != nil && record.Branch == c.Head.Branch {
		return true, nil
	}
	target, err := w.Tip(ctx, c.Base)
	if err != nil {
		return false, err
	}
	own, err := w.Tree.Repo.Log(ctx, git.Range{From: []git.ID{commit}, Not: []git.ID{c.Start, target}, Limit: 1})
	return len(own) > 0, err
}
