package propose

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Route is where a turn's work may go in the pr flow.
type Route struct {
	// Base takes no commit and no push.
	Base string
	// NeedsTask is true where what is checked out takes none either.
	NeedsTask bool
}

// Route looks at what is checked out. A closed branch that hermes-git made gets no successor, which would be closed too.
func (p *Proposer) Route(ctx context.Context) (Route, error) {
	c, err := p.Tasks.Current(ctx)
	if err != nil {
		return Route{}, err
	}
	if c.IsTask {
		return Route{Base: c.Base.Branch}, nil
	}
	base, err := p.Tasks.Default(ctx)
	branch := c.Head.Branch
	return Route{Base: base.Branch, NeedsTask: branch == "" || branch == base.Branch || p.Branches.WhyClosed(branch) != ""}, err
}

// Push is the pr flow's push. Commits first leave a branch that does not take them, or is merged.
// If that comes to light only on the way, they leave it then, and are pushed again.
func (p *Proposer) Push(ctx context.Context, request push.Request) (push.Outcome, error) {
	if p.Pusher.Conditions.Paused() {
		return push.Outcome{}, nil
	}
	route, err := p.Route(ctx)
	if err != nil {
		return push.Outcome{}, err
	}
	p.Pusher.Branches.Base = route.Base
	p.lookAfterChecks()
	settleErr := p.settle(ctx, route.NeedsTask, request.KeepLocal)
	before, err := p.Tasks.Current(ctx)
	if err != nil {
		return push.Outcome{}, err
	}
	request.Task, request.MayLeaveClosed = before.Head.Branch, !before.IsTask
	outcome, err := p.Pusher.All(ctx, request)
	justEnded := before.IsTask && !before.Over() && slices.Contains(outcome.Gone, before.Head.Branch)
	if err != nil || !justEnded && len(outcome.Closed) == 0 {
		return outcome, errors.Join(settleErr, err)
	}

	if justEnded {
		if err := p.Tasks.Change(ctx, before.Head.Branch, func(task *ledger.Task) { task.Gone = true }); err != nil {
			return outcome, err
		}
	}
	settleErr = p.settle(ctx, slices.Contains(outcome.Closed, before.Head.Branch), false)
	request.MayLeaveClosed = false
	again, err := p.Pusher.All(ctx, request)
	again.ServerLines = append(outcome.ServerLines, again.ServerLines...)
	return again, errors.Join(settleErr, err)
}

// lookAfterChecks has every run of the check end with a look at the base, since a merge may come in those minutes.
func (p *Proposer) lookAfterChecks() {
	unlocked := p.Pusher.Conditions.Unlocked
	p.Pusher.Conditions.Unlocked = func(ctx context.Context, check func() error) error {
		return unlocked(ctx, func() error {
			defer p.look(ctx)
			return check()
		})
	}
}

// look comes before a push, which would succeed on a branch that was merged and kept, and strand the work there.
func (p *Proposer) look(ctx context.Context) {
	c, err := p.Tasks.Current(ctx)
	if err == nil && c.Pushed != "" {
		err = p.Tasks.Look(ctx, task.PushWaits)
	}
	if err != nil {
		p.Reporter.Log("could not look for a merge before the push: " + phrase.ErrorText(err))
	}
}

// settle puts the commits that wait on the right branch.
func (p *Proposer) settle(ctx context.Context, needsTask, offline bool) error {
	c, _, err := p.Tasks.RecordPushed(ctx)
	if err != nil {
		return err
	}
	l, err := p.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	waiting := slices.ContainsFunc(l.Unpushed(), func(commit *ledger.Commit) bool {
		return commit.Branch == c.Head.Branch && l.AllFinished(commit.Turns)
	})
	if !c.IsTask && needsTask && waiting {
		return p.startForCommits(ctx)
	}
	if !c.IsTask {
		return nil
	}
	if (waiting || c.Over()) && !offline && !p.Pusher.Off {
		p.look(ctx)
	}
	_, err = p.MoveOn(ctx)
	return err
}
