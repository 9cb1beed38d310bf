package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// BeforePush finds out what a branch with turns' commits now is. A push to a task that was merged and kept would
// succeed, and strand the work there. Another branch may have become the default one, or may be due to become a task.
func (w *Watcher) BeforePush(ctx context.Context, branch string) error {
	if _, pushes, err := w.Planner.Target(ctx, branch); err != nil || !pushes {
		return err
	}
	c, err := w.lookIfPushed(ctx, branch)
	if err != nil || c.IsTask || w.NeedsTask(c) || c.Head.Commit == "" {
		return err
	}
	found, err := w.examine(ctx, c)
	switch {
	case err != nil, w.NeedsTask(c):
		return err
	case found.request.Number != 0, found.onlyTurns:
		return w.adopt(ctx, c, found)
	}
	return w.offer(ctx, branch)
}

// lookIfPushed returns a branch as it stands after a look, if the remote has any of its work. A push need not wait for a fetch that fails.
func (w *Watcher) lookIfPushed(ctx context.Context, branch string) (Current, error) {
	c, _, err := w.RecordPushedOn(ctx, branch)
	if err != nil || c.Pushed == "" && c.Parent == "" {
		return c, err
	}
	if err := w.LookAt(ctx, branch); err != nil {
		w.Reporter.Log("could not look for a merge before the push: " + phrase.ErrorText(err))
	}
	return w.On(ctx, branch)
}

// Adopt makes the branch that is checked out a task, whoever's commits it has. It refuses a shared one.
func (w *Watcher) Adopt(ctx context.Context) error {
	c, err := w.Current(ctx)
	if err != nil || c.IsTask {
		return err
	}
	var found stranger
	if !w.NeedsTask(c) {
		found, err = w.examine(ctx, c)
	}
	switch {
	case err != nil:
		return err
	case w.NeedsTask(c), found.target.Branch == c.Head.Branch:
		return phrase.Problemf("no task's branch is checked out, and this one cannot become one").Hint("to start a task here, run: " + w.Reporter.Hints.Command("propose --pr"))
	}
	return w.adopt(ctx, c, found)
}

// stranger is what is known of a branch that hermes-git did not make.
type stranger struct {
	request forge.PullRequest
	target  ledger.Base
	// fork is where it leaves its target, and added are its commits since, here or on the remote, children first.
	fork      git.ID
	added     []git.Commit
	onlyTurns bool
}

// examine goes by the last fetch where the remote is out of reach.
func (w *Watcher) examine(ctx context.Context, c Current) (found stranger, err error) {
	to, _, err := w.Planner.Target(ctx, c.Head.Branch)
	if err != nil {
		return found, err
	}
	err = parallel.Do(
		func() (err error) {
			if _, err = w.AskDefault(ctx); err == nil {
				found.target, err = w.Default(ctx)
			}
			return err
		},
		func() error { _, _ = w.Fetcher.FetchFor(ctx, c.Head.Branch, to); return nil },
	)
	if err != nil {
		return found, err
	}
	theirs, err := w.Tree.Repo.Resolve(ctx, to.Tracking)
	if err != nil {
		return found, err
	}
	if theirs != "" {
		found.request = w.findRequest(ctx, found.target, c.Head.Branch)
	}
	found.target.Branch = cmp.Or(found.request.Base, found.target.Branch)
	if fetched, err := w.FetchBase(ctx, found.target); err == nil {
		found.target = fetched
	}
	target, err := w.Tip(ctx, found.target)
	if err != nil || target == "" {
		return found, err
	}
	var forkErr error
	found.fork, forkErr = w.Tree.Repo.MergeBase(ctx, c.Head.Commit, target)
	found.added, err = w.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Head.Commit, theirs}, Not: []git.ID{target}, Limit: maxBaseCommits})
	if err = errors.Join(forkErr, err); err != nil || found.fork == "" {
		return found, err
	}
	found.onlyTurns, err = w.allByTurns(ctx, found.added)
	return found, err
}

// allByTurns goes by the ledgers, and for commits that they have forgotten by the trailer and this user's address.
func (w *Watcher) allByTurns(ctx context.Context, commits []git.Commit) (bool, error) {
	l, err := w.Tree.Store.Read(ctx)
	if err != nil {
		return false, err
	}
	finder := &origin.Finder{Tree: w.Tree, Ledger: l}
	authors := map[string]bool{}
	unknown := slices.DeleteFunc(slices.Clone(commits), func(commit git.Commit) bool {
		known := finder.IsATurns(ctx, commit.ID)
		authors[commit.Author.Email] = authors[commit.Author.Email] || known
		return known
	})
	return len(commits) > 0 && !slices.ContainsFunc(unknown, func(commit git.Commit) bool {
		sessions, _ := message.Trailers(commit.Message)
		return len(sessions) == 0 || !authors[commit.Author.Email]
	}), nil
}

func (w *Watcher) adopt(ctx context.Context, c Current, found stranger) (err error) {
	branch := c.Head.Branch
	task := ledger.Task{Base: found.target, Adopted: true, Start: found.fork, Subject: branch, Request: ledger.Request{Wanted: true}}
	if len(found.added) > 0 {
		task.Subject = w.Tree.Redact(found.added[len(found.added)-1].Subject())
	}
	if moves, _ := w.Tree.Repo.Reflog(ctx, git.BranchRef(branch), maxBaseCommits); len(moves) > 0 {
		task.Created = moves[len(moves)-1].ID
	}
	task.Parent, err = w.taskAmong(found)
	if err != nil {
		return err
	}
	if err := w.Tree.Tasks.Put(ctx, branch, task); err != nil {
		return err
	}
	w.Reporter.Log(phrase.Quote(branch) + " is now a task, to be merged into " + phrase.Quote(task.Base.Branch))
	w.TellOfSubmodule([]ledger.SessionKey{w.Session.Listener()}, branch)
	if err := w.recordRequest(ctx, c, found.request); err != nil {
		return err
	}
	// It may have been merged as another clone's task, or start with one that is.
	_, err = w.lookIfPushed(ctx, branch)
	return err
}

// taskAmong finds the task that a branch was renamed or made from: the one with the newest of its commits, or else its target.
func (w *Watcher) taskAmong(found stranger) (ledger.Path, error) {
	tasks, err := w.Tree.Tasks.All()
	byCommit := map[git.ID]string{}
	for _, branch := range tasks.Paths() {
		byCommit[tasks[branch].Pushed] = branch
	}
	for _, commit := range found.added {
		if branch, ok := byCommit[commit.ID]; ok {
			return ledger.Path(branch), err
		}
	}
	if _, isTask := tasks[found.target.Branch]; isTask {
		return ledger.Path(found.target.Branch), err
	}
	return "", err
}

// Of branches that are no task, this many are remembered to have had their offer.
const maxOffered = 50

func (w *Watcher) offer(ctx context.Context, branch string) error {
	var offered bool
	err := w.Tree.Update(ctx, func(l *ledger.Ledger) {
		offered = slices.Contains(l.Flow.Offered, ledger.Path(branch))
		l.Flow.Offered = lists.Latest(lists.AppendNew(l.Flow.Offered, ledger.Path(branch)), maxOffered)
	})
	if !offered {
		w.Reporter.Note(report.Noticef("%s has commits that no turn made, so work lands there with no pull request", phrase.Quote(branch)).
			Hint("to open one, run: " + w.Reporter.Hints.Command("task ready")))
	}
	return err
}
