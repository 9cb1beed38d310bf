package porcelain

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
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// objection says why the outgoing commits must not be pushed, if there is a reason, and what to do.
func (w *site) objection(ctx context.Context, o *outgoing) (*report.Message, error) {
	if removed, err := w.branchRemoved(ctx, o); err != nil || removed {
		return new(w.deletedBranchNote(o.to)), err
	}
	mine, err := w.withoutMergedIn(ctx, o)
	if err != nil {
		return nil, err
	}
	var unscanned []git.Commit
	for _, commit := range slices.Backward(mine) {
		record := o.ledger.Commit(commit.ID, o.branch)
		why, remedy := "", "a person can review and publish it with: "+w.reporter.Hints.For("safe-push")
		switch {
		case w.confirmed[commit.ID]:
		case w.wasRemoved(ctx, o, commit.ID):
			why, remedy = "it was removed from "+phrase.Show(o.to.Remote), "to drop it here too, run: "+w.reporter.Hints.Shell("git rebase --onto "+phrase.ShellWord(o.to.String())+" "+commit.ID.Short())
		case record == nil || record.Pushed && record.Branch == o.branch:
			why = claims.NotATurnsWork
		case record.Blocked != "":
			why = record.Blocked
		case !o.ledger.AllFinished(record.Turns):
			why, remedy = "its turn has not finished", w.reporter.Hints.FlushAll()
		case !record.Own:
			unscanned = append(unscanned, commit)
		}
		if why != "" {
			return notPushed(commit, why, remedy), nil
		}
	}
	if objection, err := w.screenBorrowed(ctx, o); err != nil || objection != nil {
		return objection, err
	}
	return w.screenCommits(ctx, o, unscanned)
}

func notPushed(commit git.Commit, why, remedy string) *report.Message {
	return new(report.Problemf("nothing was pushed, since that would publish %s %s, and %s", commit.ID.Short(), phrase.Excerpt(commit.Subject()), why).Hint(remedy))
}

// branchRemoved asks the remote again about a branch that an earlier fetch found deleted.
func (w *site) branchRemoved(ctx context.Context, o *outgoing) (bool, error) {
	config, err := w.tree.Config(ctx)
	if upstream, _ := config.Upstream(o.branch); err != nil || !o.ledger.Deleted[o.to.Tracking] || upstream != o.to {
		return false, err
	}
	deleted, err := w.fetch(ctx, o.to)
	return deleted || err != nil, nil
}

func (w *site) wasRemoved(ctx context.Context, o *outgoing, commit git.ID) bool {
	for tracking, tips := range o.ledger.Removed {
		for _, tip := range tips {
			if contained, _ := w.tree.Repo.Contains(ctx, tip, commit); contained && strings.HasPrefix(tracking, "refs/remotes/"+o.to.Remote+"/") {
				return true
			}
		}
	}
	return false
}

// withoutMergedIn leaves out what merges brought in from branches that are on a remote already.
func (w *site) withoutMergedIn(ctx context.Context, o *outgoing) ([]git.Commit, error) {
	if !slices.ContainsFunc(o.commits, isMerge) {
		return o.commits, nil
	}
	private, err := w.tree.Repo.Log(ctx, git.Range{From: []git.ID{o.commits[0].ID}, NotOnRemotes: "*", Limit: maxOutgoing})
	if err != nil {
		return nil, err
	}
	var mine []git.Commit
	privateIDs, firstParent := git.IDs(private), o.commits[0].ID
	for _, commit := range o.commits {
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
func (w *site) screenCommits(ctx context.Context, o *outgoing, commits []git.Commit) (*report.Message, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	policy, err := w.screener.PolicyAt(ctx, o.commits[len(o.commits)-1].Parent(), nil)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		remedy := "take that out of the commit, starting with: " + w.reporter.Hints.Shell("git reset "+commit.ID.Short()+"^")
		if secret, err := screen.SecretInMessage(policy, commit.Message); err != nil || secret != "" {
			return notPushed(commit, secret, remedy), err
		}
		changes, err := w.tree.Repo.CommitChanges(ctx, []git.ID{commit.ID}, git.FindRenames)
		if err != nil {
			return nil, err
		}
		if objection, err := w.judgeDeletions(ctx, o, commit, changes); err != nil || objection != nil {
			return objection, err
		}
		s, err := w.screener.Changes(ctx, policy, changes)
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

func (w *site) judgeDeletions(ctx context.Context, o *outgoing, commit git.Commit, changes []git.Change) (*report.Message, error) {
	if slices.ContainsFunc(o.turns(), func(id ledger.TurnID) bool { return o.ledger.Turns[id].Unlimited }) {
		return nil, nil
	}
	deletes, err := w.screener.MassDeletion(ctx, commit.Parent(), changes)
	if deletes == "" {
		return nil, err
	}
	return notPushed(commit, "it "+deletes, "if that is meant, run: "+w.reporter.Hints.For("flush --all")), nil
}

const maxBorrowed = 500

// screenBorrowed looks for secrets in what a push to a fork takes along from the upstream.
// Those commits are someone's finished work, but the upstream may be private.
func (w *site) screenBorrowed(ctx context.Context, o *outgoing) (objection *report.Message, err error) {
	borrowed, err := w.tree.Repo.Log(ctx, git.Range{From: []git.ID{o.borrowed}, NotOnRemotes: o.to.Remote + "/*", Limit: maxBorrowed})
	if err != nil || len(borrowed) == 0 {
		return nil, err
	}
	policy, err := w.screener.PolicyAt(ctx, o.borrowed, nil)
	if err != nil {
		return nil, err
	}
	changes, err := w.tree.Repo.CommitChanges(ctx, git.IDs(borrowed), git.FindRenames)
	if err != nil {
		return nil, err
	}
	err = w.screener.Scan(ctx, policy, changes, func(change git.Change, _ int64, findings []scan.Finding) {
		if h := hold.BySecret(findings); h != nil && objection == nil {
			objection = notPushed(borrowed[slices.Index(git.IDs(borrowed), change.Commit)],
				phrase.Show(o.to.Remote)+" does not have that yet: in "+phrase.Show(change.Path)+", "+h.Detail, "a person can review and publish it with: "+w.reporter.Hints.For("safe-push"))
		}
	})
	return objection, err
}
