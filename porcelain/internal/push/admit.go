package push

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// facts completes what the rule needs to know of a branch with where it and the remote's now stand.
func (p *Pusher) facts(ctx context.Context, o *Outgoing) (admit.Branch, error) {
	b, err := p.Branches.Facts(ctx, o.branch)
	b.OnRemote, b.PersonsOwn = o.theirs != "", o.request.PersonsOwn
	if err != nil || b.Task == nil {
		return b, err
	}
	caughtUp, err := p.Tree.Repo.Contains(ctx, o.tip, b.Task.Inherited.Into)
	b.HasMergedWork = !caughtUp
	return b, err
}

// stopAtTask answers a task that takes no push now.
func (a *attempts) stopAtTask(ctx context.Context, o *Outgoing, b admit.Branch) error {
	head, err := a.Tree.Repo.Head(ctx)
	if told := b.Task.Stuck != "" && head.Branch == o.branch; err != nil || told {
		return err
	}
	if a.fetched && a.reroute(o) {
		return nil
	}
	waits := problemf("%s, so %s cannot be pushed to it", b.Why(), phrase.Count(len(o.Commits), "commit"))
	switch admit.Judge(b) {
	case admit.Closed, admit.Gone:
		waits = waits.then(b.Reopening()+"to keep that work where it is, and start the next task on a fresh base, run: ", "next")
	case admit.Outdated:
		waits = waits.then("to move the later work to its target, with markers where they clash, run: ", "resolve")
	case admit.Merging:
		waits = waits.then("it is pushed with the turn that removes the last one, or after that with: ", "flush")
	default:
		waits = waits.then("to move that work to a new task, run: ", "flush")
	}
	return a.pushProblem(ctx, o, "", waits)
}

// reroute hands a branch back to a caller that can look at its task again.
func (a *attempts) reroute(o *Outgoing) bool {
	a.outcome.Reroute = o.request.MayReroute
	return o.request.MayReroute
}

// isSettledTask is false for someone else's branch until a turn has landed there, since it may turn out to be a shared one.
func (a *attempts) isSettledTask(o *Outgoing) bool {
	landed := slices.ContainsFunc(o.ledger.Commits, func(commit *ledger.Commit) bool { return commit.WasPushed(o.branch, o.To) })
	return a.branch.Task != nil && (!a.branch.Task.Adopted || landed)
}

// withoutTarget leaves the commits of a task's target out of a push's own. They may have come by a rebase, or lie under its start.
func (p Planner) withoutTarget(ctx context.Context, o *Outgoing, config git.Config, span *git.Range) error {
	task, isTask, err := p.Tree.Tasks.Get(o.branch)
	if err != nil || !isTask || task.Base.Remote == "" || o.tip == "" {
		return err
	}
	if task.Merged != "" {
		if kept, err := p.Tree.Repo.ContainsRecorded(ctx, o.tip, task.Pushed); err != nil {
			return err
		} else if kept {
			span.Not, o.lastPushed = append(span.Not, task.Pushed), task.Pushed
		}
	}
	target, err := p.Tree.Repo.Resolve(ctx, config.RemoteBranch(task.Base.Remote, task.Base.Branch).Tracking)
	if err != nil || target == "" {
		return err
	}
	span.Not = append(span.Not, target)
	if inFork := task.Base.Remote != o.To.Remote; inFork && o.upstreamTip == "" {
		o.upstreamTip, err = p.Tree.Repo.MergeBase(ctx, o.tip, target)
	}
	return err
}
