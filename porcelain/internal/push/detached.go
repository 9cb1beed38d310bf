package push

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

// onNoBranch lists the commits that turns made on a detached HEAD, and that no branch has, here or on a remote.
func (p Planner) onNoBranch(ctx context.Context, o *Outgoing) ([]git.Commit, error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	var recorded []git.ID
	for _, record := range slices.Backward(o.ledger.Unpushed()) {
		if takenBack := head.Branch == "" && head.Commit == record.Parent; record.Branch == "" && !takenBack {
			recorded = append(recorded, record.ID)
		}
	}
	unpruned, err := p.Tree.Repo.Commits(ctx, recorded)
	if err != nil {
		return nil, err
	}
	loose, err := p.Tree.Repo.Log(ctx, git.Range{From: git.IDs(unpruned), NotOnRemotes: "*", NotOnBranches: true, Limit: MaxOutgoing})
	// An amended or rebased commit keeps its author and date, so of those that share them the newest record counts.
	var commits []git.Commit
	for _, id := range recorded {
		i := slices.Index(git.IDs(loose), id)
		if i < 0 {
			continue
		}
		isChild := func(newer git.Commit) bool { return newer.Parent() == id }
		isRewrite := func(newer git.Commit) bool { return newer.Author == loose[i].Author }
		if slices.ContainsFunc(commits, isChild) || !slices.ContainsFunc(commits, isRewrite) {
			commits = append(commits, loose[i])
		}
	}
	return commits, err
}

// reportDetached tells of finished turns' commits that cannot be pushed because they are on no branch.
func (p *Pusher) reportDetached(ctx context.Context) error {
	o, err := p.Unpushed(ctx, "", git.RemoteBranch{}, Request{})
	if err != nil {
		return err
	}
	if _, err := p.FollowRecords(ctx, o); err != nil || len(o.Commits) == 0 || !o.ledger.AllFinished(o.turns()) {
		return err
	}
	newest, hints := o.Commits[0], p.Reporter.Hints
	return p.pushProblem(ctx, o, "", problemf("%s %s was committed on a detached HEAD, so it is on no branch, and is not pushed", newest.ID.Short(), phrase.Excerpt(newest.Subject())).
		hint("to give it a branch and push that, run: "+hints.Shell("git switch --detach "+newest.ID.Short()+" && "+hints.Call("propose"))))
}
