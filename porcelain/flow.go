package porcelain

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/propose"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (w *worktreeJob) tasks() *task.Watcher {
	return &task.Watcher{Tree: w.tree, Planner: w.planner(), Fetcher: w.fetcher(), Reporter: w.reporter, Branches: w.branches(), Session: w.session, Options: task.Options{
		BaseRemote: w.opts.BaseRemote, BaseBranch: w.opts.BaseBranch, Timeout: w.opts.PullTimeout,
		Forge: forge.Kind(w.opts.Forge), ForgeURL: w.opts.ForgeURL, Connect: w.opts.ConnectForge,
	}}
}

func (w *lockedJob) proposer() *propose.Proposer {
	return &propose.Proposer{
		Tree: w.locked, Tasks: w.tasks(), Puller: w.puller(), Mover: w.mover(), Planner: w.planner(), Fetcher: w.fetcher(),
		Reporter: w.reporter, Branches: w.branches(), Listener: w.session.Listener(), Pattern: w.opts.Branch, WithRequest: w.opts.Flow == PRFlow,
	}
}

// openRequest comes after the push and outside its lock, so that a slow forge holds up nothing.
func (w *worktreeJob) openRequest(ctx context.Context, p publishing, outcome push.Outcome) error {
	if p.noPush || !w.opts.Push || w.paused() || w.tree.Store.IsDryRun() {
		return nil
	}
	return w.tasks().OpenRequest(ctx, task.Asking{ServerLines: outcome.ServerLines})
}

// flow is the four steps in which the flows differ.
type flow interface {
	// fetch returns whether the remote answered, and whether it has anything new.
	fetch(context.Context, *worktreeJob) (answered, news bool, err error)
	// move takes the files to what was fetched, and returns whether that is still owed.
	move(context.Context, *lockedJob) (owed bool, err error)
	// needsBranch reports whether a commit must first get a branch of its own.
	needsBranch(context.Context, *lockedJob) (bool, error)
	push(context.Context, *lockedJob, push.Request) (push.Outcome, error)
}

func flowOf(opts Options) flow {
	if opts.Flow == PRFlow {
		return prFlow{}
	}
	return directFlow{}
}

type directFlow struct{}

func (directFlow) fetch(ctx context.Context, w *worktreeJob) (answered, news bool, err error) {
	return w.fetcher().Refresh(ctx)
}

func (directFlow) move(ctx context.Context, w *lockedJob) (bool, error) { return w.puller().Pull(ctx) }

func (directFlow) needsBranch(context.Context, *lockedJob) (bool, error) { return false, nil }

func (directFlow) push(ctx context.Context, w *lockedJob, request push.Request) (push.Outcome, error) {
	outcome, err := w.pusher().All(ctx, request)
	if w.reporter.Report.Pushed {
		err = errors.Join(err, w.tree.Store.MarkReached())
	}
	return outcome, err
}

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
