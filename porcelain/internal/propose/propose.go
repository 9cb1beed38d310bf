// Package propose gives work a branch of its own.
package propose

import (
	"context"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// Proposer switches the branch of one worktree.
type Proposer struct {
	Tree     *worktree.Locked
	Planner  push.Planner
	Fetcher  *pull.Fetcher
	Tracker  *track.Tracker
	Reporter *report.Reporter
	Branches session.Branches
}

// AtHead switches to a new branch at HEAD, with everyone's uncommitted work and the turns' unpushed commits.
func (p *Proposer) AtHead(ctx context.Context, branch string) error {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	if busy, err := p.Tree.Obstacle(ctx, head); err != nil {
		return err
	} else if busy != nil && busy.Reason == hold.Busy {
		return phrase.Problemf("cannot switch branches: %s", busy.Detail).Hint("once that is over, run: " + p.Reporter.Hints.For("propose "+phrase.ShellWord(branch)))
	}
	if err := p.checkName(ctx, branch); err != nil {
		return err
	}
	unpushed, err := p.unpushed(ctx, head)
	if err == nil {
		err = p.switchTo(ctx, unpushed.handOver(branch))
	}
	if err == nil {
		p.Reporter.Note(report.Noticef("switched to the new branch %s", phrase.Show(branch)))
	}
	return err
}

func (p *Proposer) checkName(ctx context.Context, branch string) error {
	refuse := func(what string) error {
		return phrase.Problemf("%s", what).Hint("choose another name for hermes-git propose")
	}
	if valid, err := p.Tree.Repo.ValidBranchName(ctx, branch); err != nil {
		return err
	} else if !valid {
		return refuse(phrase.Show(branch) + " is not a valid branch name")
	}
	if filters.MatchBranch(p.Branches.Protected, branch) {
		return refuse(phrase.Show(branch) + " matches GIT_HOOK_PROTECTED")
	}
	if local, err := p.Tree.Repo.Resolve(ctx, git.BranchRef(branch)); err != nil {
		return err
	} else if local != "" {
		return refuse("the branch " + phrase.Show(branch) + " already exists")
	}
	to, pushes, err := p.Planner.Target(ctx, branch)
	if err != nil || !pushes {
		return err
	}
	// Someone else's branch must not get our commits. If the remote is out of reach, the last fetch has to do.
	_, _ = p.Fetcher.FetchTip(ctx, to)
	if theirs, err := p.Tree.Repo.Resolve(ctx, to.Tracking); err != nil || theirs == "" {
		return err
	}
	return refuse("the branch " + phrase.Show(to.String()) + " already exists")
}
