package push

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// pushBlocker says why the outgoing commits must not be pushed, if there is a reason, and what to do.
func (p *Pusher) pushBlocker(ctx context.Context, o *Outgoing) (*report.Message, error) {
	if removed, err := p.branchRemoved(ctx, o); err != nil || removed {
		return new(pull.DeletedBranchNote(o.To, p.Reporter.Hints)), err
	}
	mine, err := p.withoutMergedIn(ctx, o)
	if err != nil {
		return nil, err
	}
	var unscanned []git.Commit
	for _, commit := range slices.Backward(mine) {
		record := o.ledger.Commit(commit.ID, o.branch)
		why, remedy := "", "a person can review and publish it with: "+p.Reporter.Hints.For("safe-push")
		switch {
		case o.request.Confirmed[commit.ID]:
		case p.wasRemoved(ctx, o, commit.ID):
			why, remedy = "it was removed from "+phrase.Show(o.To.Remote), "to drop it here too, run: "+p.Reporter.Hints.Shell("git rebase --onto "+phrase.ShellWord(o.To.String())+" "+commit.ID.Short())
		case record == nil || record.Pushed && record.Branch == o.branch:
			why = claims.NotATurnsWork
		case record.Blocked != "":
			why = record.Blocked
		case !o.ledger.AllFinished(record.Turns):
			why, remedy = "its turn has not finished", p.Reporter.Hints.FlushAll()
		case !record.Own:
			unscanned = append(unscanned, commit)
		}
		if why != "" {
			return notPushed(commit, why, remedy), nil
		}
	}
	if blocker, err := p.screenBorrowed(ctx, o); err != nil || blocker != nil {
		return blocker, err
	}
	return p.screenCommits(ctx, o, unscanned)
}

func notPushed(commit git.Commit, why, remedy string) *report.Message {
	return new(report.Problemf("nothing was pushed, since that would publish %s %s, and %s", commit.ID.Short(), phrase.Excerpt(commit.Subject()), why).Hint(remedy))
}

// branchRemoved asks the remote again about a branch that an earlier fetch found deleted.
func (p *Pusher) branchRemoved(ctx context.Context, o *Outgoing) (bool, error) {
	config, err := p.Tree.Config(ctx)
	if upstream, _ := config.Upstream(o.branch); err != nil || !o.ledger.Deleted[o.To.Tracking] || upstream != o.To {
		return false, err
	}
	deleted, err := p.Fetcher.Fetch(ctx, o.To)
	return deleted || err != nil, nil
}

func (p *Pusher) wasRemoved(ctx context.Context, o *Outgoing, commit git.ID) bool {
	for tracking, tips := range o.ledger.Removed {
		for _, tip := range tips {
			if contained, _ := p.Tree.Repo.Contains(ctx, tip, commit); contained && strings.HasPrefix(tracking, "refs/remotes/"+o.To.Remote+"/") {
				return true
			}
		}
	}
	return false
}

// withoutMergedIn leaves out what merges brought in from branches that are on a remote already.
func (p *Pusher) withoutMergedIn(ctx context.Context, o *Outgoing) ([]git.Commit, error) {
	if !slices.ContainsFunc(o.Commits, isMerge) {
		return o.Commits, nil
	}
	private, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{o.Commits[0].ID}, NotOnRemotes: "*", Limit: maxOutgoing})
	if err != nil {
		return nil, err
	}
	var mine []git.Commit
	privateIDs, firstParent := git.IDs(private), o.Commits[0].ID
	for _, commit := range o.Commits {
		if commit.ID == firstParent || slices.Contains(privateIDs, commit.ID) {
			mine = append(mine, commit)
		}
		if commit.ID == firstParent {
			firstParent = commit.Parent()
		}
	}
	return mine, nil
}

func isMerge(commit git.Commit) bool { return len(commit.Parents) > 1 }

// screenCommits holds an agent's own commits to the filters that ours have passed.
// The allowlist is that from under them, which they cannot have changed.
func (p *Pusher) screenCommits(ctx context.Context, o *Outgoing, commits []git.Commit) (*report.Message, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	policy, err := p.Screener.PolicyAt(ctx, o.Commits[len(o.Commits)-1].Parent(), nil)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		remedy := "take that out of the commit, starting with: " + p.Reporter.Hints.Shell("git reset "+commit.ID.Short()+"^")
		if secret, err := screen.SecretInMessage(policy, commit.Message); err != nil || secret != "" {
			return notPushed(commit, secret, remedy), err
		}
		changes, err := p.Tree.Repo.CommitChanges(ctx, []git.ID{commit.ID}, git.FindRenames)
		if err != nil {
			return nil, err
		}
		if blocker, err := p.judgeDeletions(ctx, o, commit, changes); err != nil || blocker != nil {
			return blocker, err
		}
		s, err := p.Screener.Changes(ctx, policy, changes)
		if err != nil {
			return nil, err
		}
		if paths := s.Holds.Paths(); len(paths) > 0 {
			h := s.Holds[paths[0]]
			return notPushed(commit, fmt.Sprintf("it changes %s (%s): %s", phrase.Show(paths[0]), h.Reason, h.Detail), remedy), nil
		}
	}
	return nil, nil
}

func (p *Pusher) judgeDeletions(ctx context.Context, o *Outgoing, commit git.Commit, changes []git.Change) (*report.Message, error) {
	if slices.ContainsFunc(o.turns(), func(id ledger.TurnID) bool { return o.ledger.Turns[id].Unlimited }) {
		return nil, nil
	}
	deletes, err := p.Screener.MassDeletion(ctx, commit.Parent(), changes)
	if deletes == "" {
		return nil, err
	}
	return notPushed(commit, "it "+deletes, "if that is meant, run: "+p.Reporter.Hints.For("flush --all")), nil
}

const maxBorrowed = 500

// screenBorrowed looks for secrets in what a push to a fork takes along from the upstream.
// Those commits are someone's finished work, but the upstream may be private.
func (p *Pusher) screenBorrowed(ctx context.Context, o *Outgoing) (blocker *report.Message, err error) {
	borrowed, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{o.upstreamTip}, NotOnRemotes: o.To.Remote + "/*", Limit: maxBorrowed})
	if err != nil || len(borrowed) == 0 {
		return nil, err
	}
	policy, err := p.Screener.PolicyAt(ctx, o.upstreamTip, nil)
	if err != nil {
		return nil, err
	}
	changes, err := p.Tree.Repo.CommitChanges(ctx, git.IDs(borrowed), git.FindRenames)
	if err != nil {
		return nil, err
	}
	err = p.Screener.Scan(ctx, policy, changes, func(change git.Change, _ int64, findings []scan.Finding) {
		if h := hold.BySecret(findings); h != nil && blocker == nil {
			blocker = notPushed(borrowed[slices.Index(git.IDs(borrowed), change.Commit)],
				phrase.Show(o.To.Remote)+" does not have that yet: in "+phrase.Show(change.Path)+", "+h.Detail, "a person can review and publish it with: "+p.Reporter.Hints.For("safe-push"))
		}
	})
	return blocker, err
}
