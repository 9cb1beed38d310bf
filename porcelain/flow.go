package porcelain

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/internal/commit"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/propose"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

func (w *worktreeJob) tasks() *task.Watcher {
	return &task.Watcher{Tree: w.tree, Planner: w.planner(), Fetcher: w.fetcher(), Reporter: w.reporter, Options: task.Options{
		BaseRemote: w.opts.BaseRemote, BaseBranch: w.opts.BaseBranch, Timeout: w.opts.PullTimeout,
		Forge: forge.Kind(w.opts.Forge), ForgeURL: w.opts.ForgeURL, Connect: w.opts.ConnectForge,
	}}
}

func (w *lockedJob) proposer() *propose.Proposer {
	return &propose.Proposer{
		Tree: w.locked, Tasks: w.tasks(), Puller: w.puller(), Mover: w.mover(), Pusher: w.pusher(), Reporter: w.reporter, Branches: w.branches(),
		Pattern: w.opts.Branch, WithRequest: w.opts.Flow == PRFlow,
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
	committer(context.Context, *lockedJob) (*commit.Committer, error)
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

func (directFlow) committer(_ context.Context, w *lockedJob) (*commit.Committer, error) {
	return w.committer(), nil
}

func (directFlow) push(ctx context.Context, w *lockedJob, request push.Request) (push.Outcome, error) {
	outcome, err := w.pusher().All(ctx, request)
	if w.reporter.Report.Pushed {
		err = errors.Join(err, w.tree.Store.MarkReached())
	}
	return outcome, err
}

type prFlow struct{}

func (prFlow) fetch(ctx context.Context, w *worktreeJob) (answered, news bool, err error) {
	return w.tasks().Refresh(ctx)
}

func (prFlow) move(ctx context.Context, w *lockedJob) (bool, error) {
	if stuck, err := w.proposer().MoveOn(ctx); err != nil || stuck {
		return true, err
	}
	return w.puller().Pull(ctx)
}

func (prFlow) committer(ctx context.Context, w *lockedJob) (*commit.Committer, error) {
	// Away from a task's branch, the commit itself may have to wait for the remote.
	if current, err := w.tasks().Current(ctx); err == nil && !current.IsTask {
		w.releaseHook()
	}
	route, err := w.proposer().Route(ctx)
	committer := w.committer()
	if committer.Branches.Base = route.Base; route.NeedsTask {
		committer.Divert = w.proposer().Start
	}
	return committer, err
}

func (prFlow) push(ctx context.Context, w *lockedJob, request push.Request) (push.Outcome, error) {
	outcome, err := w.proposer().Push(ctx, request)
	// A push says nothing about a task's base, so it does not put off the next fetch.
	if current, _ := w.tasks().Current(ctx); w.reporter.Report.Pushed && !current.IsTask {
		err = errors.Join(err, w.tree.Store.MarkReached())
	}
	return outcome, err
}
