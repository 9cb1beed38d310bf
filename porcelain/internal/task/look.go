package task

import (
	"cmp"
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A stack is followed down this many tasks, so that records which name each other end.
const maxStack = 16

// Refresh is a turn's fetch in the pr flow. It reports a failure itself, and returns
// whether the remote answered, and whether the files may have to move.
func (w *Watcher) Refresh(ctx context.Context) (answered, news bool, err error) {
	c, err := w.Current(ctx)
	if err != nil {
		return false, false, err
	}
	var failure error
	switch {
	case c.IsTask:
		if failure = w.Look(ctx); failure == nil {
			w.Reporter.Failed("compare the task with its target", w.tellConflict(context.WithoutCancel(ctx)))
		}
	case c.IsParked:
		failure = w.lookFromParked(ctx, c)
	default:
		return w.Fetcher.Refresh(ctx)
	}
	if failure == nil {
		return true, true, w.Tree.Store.MarkReached()
	}
	problem := report.Problemf("could not fetch, so the files may be out of date: %s", phrase.ErrorText(failure)).
		Hint(w.Reporter.Hints.Again(failure, "the next turn tries again, or run: ", "task"))
	w.Reporter.Note(problem.Once("fetch " + c.Head.Branch))
	return false, false, w.Tree.Update(context.WithoutCancel(ctx), func(l *ledger.Ledger) { l.FetchProblem = problem.Text() })
}

func (w *Watcher) lookFromParked(ctx context.Context, c Current) error {
	if err := w.LookAt(ctx, c.Base.Branch); err != nil {
		return err
	}
	base, err := w.FetchBase(ctx, c.Base)
	if err != nil || base == c.Base {
		return err
	}
	return w.Tree.Update(context.WithoutCancel(ctx), func(l *ledger.Ledger) { l.Flow.Parked.Base = base })
}

// Look asks the remote and the forge about the current task, and records whether it is over, and what its target now is.
func (w *Watcher) Look(ctx context.Context) error {
	c, err := w.Current(ctx)
	if err != nil || !c.IsTask {
		return err
	}
	return w.LookAt(ctx, c.Head.Branch)
}

// LookAt is Look for any branch.
func (w *Watcher) LookAt(ctx context.Context, branch string) error {
	return w.look(ctx, branch, maxStack)
}

// sighting is what one look has found.
type sighting struct {
	// target is as fetched, and gone is true if the remote has removed the task's branch.
	target ledger.Base
	gone   bool
	// request has no Number unless the forge has answered.
	request forge.PullRequest
}

func (w *Watcher) look(ctx context.Context, branch string, depth int) error {
	// What was pushed is recorded first, since the fetch may find the branch rewritten.
	c, _, err := w.RecordPushedOn(ctx, branch)
	if err != nil || !c.IsTask || depth == 0 {
		return err
	}
	if c.Parent != "" {
		if err := w.look(ctx, string(c.Parent), depth-1); err != nil {
			return err
		}
	}
	seen, fetchErr := w.ask(ctx, c)
	local := context.WithoutCancel(ctx)
	if err := errors.Join(fetchErr, w.recordRequest(local, c, seen.request)); err != nil {
		return err
	}
	// The answers came at different moments, and the target must not be older than the news of a merge.
	justEnded := c.Merged == "" && (seen.gone && !c.Gone || seen.request.State == ledger.Merged)
	if retargeted := seen.request.Base != "" && seen.request.Base != seen.target.Branch; retargeted || justEnded {
		seen.target.Branch = cmp.Or(seen.request.Base, seen.target.Branch)
		seen.target, err = w.fetchTarget(ctx, seen.target)
		if err != nil {
			return err
		}
	}
	if err := w.judge(local, branch, seen); err != nil {
		return err
	}
	w.retarget(ctx, branch, seen)
	return w.lookAbove(ctx, c, depth-1)
}

// lookAbove retargets the tasks that are stacked on one that has just been found merged, before anyone merges them into it.
func (w *Watcher) lookAbove(ctx context.Context, before Current, depth int) error {
	now, err := w.On(ctx, before.Head.Branch)
	if justMerged := before.Merged == "" && now.Merged != ""; err != nil || !justMerged {
		return err
	}
	tasks, err := w.Tree.Tasks.All()
	for branch, task := range tasks {
		if task.Base.Branch == before.Head.Branch && !task.Over() {
			err = errors.Join(err, w.look(ctx, branch, depth))
		}
	}
	return err
}

// ask puts its questions side by side.
func (w *Watcher) ask(ctx context.Context, c Current) (seen sighting, err error) {
	if _, err := w.Tree.Config(ctx); err != nil { // Each question finds it cached.
		return seen, err
	}
	err = parallel.Do(
		func() (err error) { seen.gone, err = w.fetchBranch(ctx, c); return err },
		func() (err error) { seen.target, err = w.fetchTarget(ctx, c.Base); return err },
		func() error { seen.request = w.askForge(ctx, c); return nil },
		func() (err error) {
			if c.Adopted {
				_, err = w.AskDefault(ctx) // Such a branch may have been made to take the default one's place.
			}
			return err
		},
	)
	return seen, err
}

// fetchBranch reports whether the remote has removed a task's branch.
func (w *Watcher) fetchBranch(ctx context.Context, c Current) (gone bool, err error) {
	to, _, err := w.Planner.Target(ctx, c.Head.Branch)
	switch {
	case err != nil, to.Remote == "":
		return false, err
	case c.Pushed != "":
		return w.Fetcher.Fetch(ctx, to)
	case c.Head.Commit == "":
		return false, nil
	}
	tip, err := w.Fetcher.FetchFollowed(ctx, c.Head.Branch)
	return tip.Gone && tip.RemoteBranch == to, err
}

func (w *Watcher) fetchTarget(ctx context.Context, target ledger.Base) (ledger.Base, error) {
	fetched, err := w.FetchBase(ctx, target)
	if errors.Is(err, git.ErrNoRemoteBranch) {
		return target, nil // The task's branch is the remote's first.
	}
	return fetched, err
}

// EndedDuringPush looks again after a push where no forge will say which commit was merged. Later, a merge that
// came just before the push could not be told from someone's picking a part of the work.
func (w *Watcher) EndedDuringPush(ctx context.Context) bool {
	c, _, err := w.RecordPushed(ctx)
	if err != nil || len(c.Earlier) == 0 || c.Request.Number != 0 || c.Over() {
		return false
	}
	if err = w.Look(ctx); err == nil {
		c, err = w.Current(ctx)
	}
	return err == nil && c.Merged != ""
}

// Reconsider is Look for a verb of the pr flow that can make do with the last one.
func (w *Watcher) Reconsider(ctx context.Context) {
	if !w.Branches.PRFlow {
		return
	}
	if err := w.Look(ctx); err != nil {
		w.Reporter.Log("could not look whether the task is over: " + phrase.ErrorText(err))
	}
}
