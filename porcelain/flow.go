package porcelain

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/propose"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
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
