package push

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// All pushes every branch that has finished turns' commits.
func (p *Pusher) All(ctx context.Context, request Request) (outcome Outcome, err error) {
	if p.Conditions.Paused() {
		return outcome, nil
	}
	done := map[string]bool{}
	for {
		l, err := p.Tree.Store.Read(ctx)
		if err != nil {
			return outcome, err
		}
		unpushed := l.Unpushed()
		i := slices.IndexFunc(unpushed, func(commit *ledger.Commit) bool { return !done[commit.Branch] })
		if i < 0 {
			return outcome, p.ForgetSolved(ctx)
		}
		branch := unpushed[i].Branch
		done[branch] = true
		to, pushes, err := p.Target(ctx, branch)
		if err != nil {
			return outcome, err
		}
		pushes = pushes && !request.KeepLocal
		err = p.Tree.Update(ctx, func(l *ledger.Ledger) {
			for _, commit := range l.Unpushed() {
				if commit.Branch == branch {
					commit.Local = !pushes
				}
			}
		})
		if err == nil && pushes {
			var pushed Outcome
			pushed, err = p.Branch(ctx, branch, to, request)
			outcome.ServerLines = append(outcome.ServerLines, pushed.ServerLines...)
			outcome.Refusing = append(outcome.Refusing, pushed.Refusing...)
			outcome.Reroute = outcome.Reroute || pushed.Reroute
		}
		if err != nil {
			return outcome, err
		}
	}
}

// Target reports false for a branch whose commits stay local by choice.
func (p Planner) Target(ctx context.Context, branch string) (git.RemoteBranch, bool, error) {
	config, err := p.Tree.Config(ctx)
	to, ok := config.PushTarget(branch)
	return to, ok && branch != "" && !p.Off && !filters.MatchBranch(p.LocalBranches, branch), err
}
