package push

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// A person may have added to a commit while rewriting it, so only they can publish it.
const rewrittenByPerson = "a person has rebased or amended it"

// FollowRecords finds what became of the recorded commits that no longer wait on their branch. It returns those that
// the remote has. The record of any other goes along to the branch or the commit that has its work now, or is dropped.
func (p Planner) FollowRecords(ctx context.Context, o *Outgoing) (landed []git.ID, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	waiting, err := p.stillWaiting(ctx, o)
	if err != nil {
		return nil, err
	}
	var moved, gone []git.ID
	for _, record := range o.ledger.Unpushed() {
		if record.Branch != o.branch || slices.Contains(waiting, record.ID) {
			continue
		} else if proposed := slices.Contains(git.IDs(o.Commits), record.ID); proposed {
			gone = append(gone, record.ID)
			continue
		}
		pushed, pushedErr := p.Tree.Repo.ContainsRecorded(ctx, o.theirs, record.ID)
		merged, mergedErr := p.Tree.Repo.ContainsRecorded(ctx, o.lastPushed, record.ID)
		carried, err := p.Tree.Repo.ContainsRecorded(ctx, head.Commit, record.ID)
		if err = errors.Join(pushedErr, mergedErr, err); err != nil {
			return nil, err
		}
		switch {
		case pushed, merged:
			landed = append(landed, record.ID)
		case carried && head.Branch != "" && o.ledger.Commit(record.ID, head.Branch).Branch != head.Branch:
			moved = append(moved, record.ID)
		default:
			gone = append(gone, record.ID)
		}
	}
	if len(moved)+len(gone) == 0 {
		return landed, nil
	}
	rewrites, err := p.rewritesByPerson(ctx, o, gone)
	if err != nil {
		return nil, err
	}
	o.ledger, err = p.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		for _, record := range l.Unpushed() {
			if rewrite, ok := rewrites[record.ID]; ok && record.Branch == o.branch {
				l.Record(ledger.Commit{
					ID: rewrite.ID, Parent: rewrite.Parent(), Branch: o.branch, Turns: record.Turns, Local: record.Local, Blocked: rewrittenByPerson,
				})
			} else if record.Branch == o.branch && slices.Contains(moved, record.ID) {
				record.Branch = head.Branch
			}
		}
		l.Forget(o.branch, gone...)
		return nil
	})
	return landed, err
}

// stillWaiting lists the commits that have yet to be published. Where no turn can push them to
// their branch, another branch of the remote is as far as they can get.
func (p Planner) stillWaiting(ctx context.Context, o *Outgoing) ([]git.ID, error) {
	problem := o.ledger.PushProblem
	closed := problem != nil && problem.Branch == o.branch && problem.Class == string(protect.Protected)
	forReview := problem != nil && problem.Branch == o.branch && problem.Verb == "safe-push" && problem.Confirmed == ""
	if !closed && !forReview && !o.ledger.Deleted[o.To.Tracking] || o.request.Confirmed != nil || o.branch == "" {
		return git.IDs(o.Commits), nil
	}
	commits, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{o.tip}, NotOnRemotes: o.remoteGlob(), Limit: MaxOutgoing})
	return git.IDs(commits), err
}

// rewritesByPerson pairs commits that have left their branch with the unrecorded ones that took their places.
// A rebase keeps a commit's author, date and message. What an agent's command rewrites is recorded when that ends.
func (p Planner) rewritesByPerson(ctx context.Context, o *Outgoing, gone []git.ID) (map[git.ID]git.Commit, error) {
	unrecorded := slices.DeleteFunc(slices.Clone(o.Commits), func(c git.Commit) bool { return o.ledger.Commit(c.ID, o.branch) != nil })
	agentIsAtWork := slices.ContainsFunc(o.ledger.Calls, func(call *ledger.Call) bool {
		return call.Kind == ledger.ShellCall && claims.Running(call, time.Now())
	})
	if len(unrecorded) == 0 || agentIsAtWork {
		return nil, nil
	}
	rewrites := map[git.ID]git.Commit{}
	unpruned, err := p.Tree.Repo.Commits(ctx, gone)
	for _, old := range unpruned {
		if i := slices.IndexFunc(unrecorded, func(c git.Commit) bool { return c.Author == old.Author && c.Subject() == old.Subject() }); i >= 0 {
			rewrites[old.ID] = unrecorded[i]
			unrecorded = slices.Delete(unrecorded, i, i+1)
		}
	}
	return rewrites, err
}
