package porcelain

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// prFlow gives each task a branch and a pull request.
type prFlow struct{}

func (prFlow) fetch(ctx context.Context, w *worktreeJob) (answered, news bool, err error) {
	return w.tasks().Refresh(ctx)
}

func (f prFlow) move(ctx context.Context, w *lockedJob) (owed bool, err error) {
	if stuck, err := f.steer(ctx, w); err != nil || stuck {
		return true, err
	}
	if owed, err = w.puller().Pull(ctx); err != nil {
		return true, err
	}
	// A target is merged in only on top of all that the task's own branch has.
	return owed, f.catchUp(ctx, w)
}

// steer takes HEAD to where the last look says that it belongs. It reports whether HEAD has to stay elsewhere.
func (f prFlow) steer(ctx context.Context, w *lockedJob) (stuck bool, err error) {
	if err := w.resolver().ConcludeMerge(ctx); err != nil {
		return true, err
	}
	if stuck, err := w.proposer().MoveOn(ctx); err != nil || stuck {
		return true, err
	}
	return false, f.catchUp(ctx, w)
}

func (prFlow) catchUp(ctx context.Context, w *lockedJob) error {
	course, err := w.tasks().Course(ctx)
	if mayCommit := w.opts.Commit && w.opts.Unreadable == nil && !w.paused(); err != nil || course.Tip == "" || course.ByMerge && !mayCommit {
		return err
	}
	return w.resolver().CatchUp(ctx, course)
}

func (prFlow) needsBranch(ctx context.Context, w *lockedJob) (bool, error) {
	tasks := w.tasks()
	current, err := tasks.Current(ctx)
	if err != nil || current.IsTask {
		return false, err
	}
	// Away from a task's branch, the commit itself may have to wait for the remote.
	w.releaseHook()
	if !tasks.NeedsTask(current) {
		_, err = tasks.Default(ctx)
	}
	return tasks.NeedsTask(current), err
}

// Each round of a push may bring news that sends the commits elsewhere. The last one has to make do.
const maxRounds = 5

// push puts the commits on the right branch, and pushes them.
func (f prFlow) push(ctx context.Context, w *lockedJob, request push.Request) (all push.Outcome, err error) {
	if w.paused() {
		return all, nil
	}
	var settleErr error
	for round, again := 1, true; again && err == nil; round++ {
		settleErr = f.settle(ctx, w, request.KeepLocal || !w.opts.Push)
		request.MayReroute = round < maxRounds
		var outcome push.Outcome
		outcome, err = w.pusher().All(ctx, request)
		all.ServerLines, all.Unchecked = append(all.ServerLines, outcome.ServerLines...), outcome.Unchecked
		for _, branch := range outcome.Refusing {
			err = errors.Join(err, w.tree.Tasks.Forget(ctx, branch))
		}
		again = outcome.Reroute || request.MayReroute && w.reporter.Report.Pushed && w.tasks().EndedDuringPush(ctx)
	}
	// A push says nothing about a task's base, so it does not put off the next fetch.
	if current, _ := w.tasks().Current(ctx); w.reporter.Report.Pushed && !current.IsTask {
		err = errors.Join(err, w.tree.Store.MarkReached())
	}
	return all, errors.Join(settleErr, err)
}

// settle looks at each branch where finished turns' commits wait, and takes those of HEAD off one that they cannot go to.
func (f prFlow) settle(ctx context.Context, w *lockedJob, offline bool) error {
	tasks := w.tasks()
	l, readErr := w.tree.Store.Read(ctx)
	current, err := tasks.Current(ctx)
	if err = errors.Join(readErr, err); err != nil {
		return err
	}
	branches := push.BranchesOf(slices.DeleteFunc(l.Unpushed(), func(commit *ledger.Commit) bool { return !l.AllFinished(commit.Turns) }))
	waiting := slices.Contains(branches, current.Head.Branch)
	if current.Over() {
		branches = lists.AppendNew(branches, current.Head.Branch)
	}
	for _, branch := range branches {
		if !offline {
			err = errors.Join(err, tasks.BeforePush(ctx, branch))
		}
	}
	current, currentErr := tasks.Current(ctx)
	switch err = errors.Join(err, currentErr); {
	case err != nil:
	case current.IsTask:
		_, err = f.steer(ctx, w)
	case waiting && tasks.NeedsTask(current):
		err = w.proposer().StartForCommits(ctx)
	}
	return errors.Join(err, tasks.RecordWorkers(ctx))
}
