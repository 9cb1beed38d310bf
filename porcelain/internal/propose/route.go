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
// If only the remote's answer shows that, they leave it then, and are pushed again.
func (p *Proposer) Push(ctx context.Context, request push.Request) (push.Outcome, error) {
	route, err := p.Route(ctx)
	if err != nil {
		return push.Outcome{}, err
	}
	p.Pusher.Branches.Base = route.Base
	outcome, err := p.settleAndPush(ctx, route.NeedsTask, request, true)
	if err != nil || len(outcome.Closed)+len(outcome.Gone) == 0 {
		return outcome, err
	}
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return outcome, err
	}
	again, err := p.settleAndPush(ctx, slices.Contains(outcome.Closed, head.Branch), request, false)
	again.ServerLines = append(outcome.ServerLines, again.ServerLines...)
	return again, err
}

func (p *Proposer) settleAndPush(ctx context.Context, needsTask bool, request push.Request, first bool) (push.Outcome, error) {
	settleErr := p.settle(ctx, needsTask, request.KeepLocal)
	c, err := p.Tasks.Current(ctx)
	if err != nil {
		return push.Outcome{}, err
	}
	if c.Over() {
		request.Except = c.Head.Branch
	}
	request.MayLeaveClosed = first && !c.IsTask
	outcome, err := p.Pusher.All(ctx, request)
	return outcome, errors.Join(settleErr, err)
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
	waiting := slices.ContainsFunc(l.Unpushed(), func(commit *ledger.Commit) bool { return commit.Branch == c.Head.Branch && l.AllFinished(commit.Turns) })
	if !c.IsTask && needsTask && waiting {
		return p.startForCommits(ctx)
	}
	if !c.IsTask {
		return nil
	}
	// A push to a branch that was merged and not deleted would succeed, and strand the work there.
	if mayHaveEnded := c.Pushed != "" && (waiting || c.Over()); mayHaveEnded && !offline && !p.Pusher.Off {
		if err := p.Tasks.Look(ctx, task.PushWaits); err != nil {
			p.Reporter.Log("could not look for a merge before the push: " + phrase.ErrorText(err))
		}
	}
	_, err = p.MoveOn(ctx)
	return err
}
