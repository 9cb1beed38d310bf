package push

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// All pushes every branch that has finished turns' commits.
func (p *Pusher) All(ctx context.Context, request Request) (Outcome, error) {
	var outcome Outcome
	// Following a record may move it to another branch, so they are listed anew each time.
	for done := map[string]bool{}; outcome.Unchecked == nil && !p.Conditions.Paused(); {
		branches, err := p.waitingBranches(ctx, request)
		if err != nil {
			return outcome, err
		}
		i := slices.IndexFunc(branches, func(branch string) bool { return !done[branch] })
		if i < 0 {
			return outcome, p.ForgetSolved(ctx)
		}
		done[branches[i]] = true
		if err := p.pushOrKeep(ctx, branches[i], request, &outcome); err != nil {
			return outcome, err
		}
	}
	return outcome, nil
}

// waitingBranches lists those with unpushed commits of turns. A person's confirmation is for the checked-out one alone.
func (p *Pusher) waitingBranches(ctx context.Context, request Request) (branches []string, err error) {
	if request.Confirmed != nil {
		head, err := p.Tree.Repo.Head(ctx)
		return []string{head.Branch}, err
	}
	l, err := p.Tree.Store.Read(ctx)
	if err != nil {
		return nil, err
	}
	return BranchesOf(l.Unpushed()), nil
}

// BranchesOf lists the branches that have some recorded commits.
func BranchesOf(commits []*ledger.Commit) (branches []string) {
	for _, commit := range commits {
		branches = lists.AppendNew(branches, commit.Branch)
	}
	return branches
}

func (p *Pusher) pushOrKeep(ctx context.Context, branch string, request Request, outcome *Outcome) error {
	if branch == "" {
		return p.reportDetached(ctx)
	}
	to, pushes, err := p.Target(ctx, branch)
	if err != nil {
		return err
	}
	pushes = pushes && !request.KeepLocal
	err = p.Tree.Update(ctx, func(l *ledger.Ledger) {
		for _, commit := range l.Unpushed() {
			if commit.Branch == branch {
				commit.Local = !pushes
			}
		}
	})
	if err != nil || !pushes {
		return err
	}
	return p.pushBranch(ctx, branch, to, request, outcome)
}

// Target reports false for a branch whose commits stay local by choice.
func (p Planner) Target(ctx context.Context, branch string) (git.RemoteBranch, bool, error) {
	config, err := p.Tree.Config(ctx)
	to, ok := config.PushTarget(branch)
	return to, ok && branch != "" && !p.Off && !filters.MatchBranch(p.LocalBranches, branch), err
}
