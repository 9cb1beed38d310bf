package push

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// verdictOn gathers what judge needs. An error refuses the push.
func (a *attempts) verdictOn(ctx context.Context, o *Outgoing) (verdict, error) {
	mine, mergeErr := a.withoutMergedIn(ctx, o)
	removed, err := a.Removed(ctx, o)
	if err = errors.Join(mergeErr, err); err != nil {
		return verdict{}, err
	}
	s := situation{gone: a.gone}
	_, s.diverted = a.config.Diversion(o.branch)
	for _, commit := range slices.Backward(mine) {
		record := o.ledger.Commit(commit.ID, o.branch)
		if pushedElsewhere := record != nil && record.Pushed && !record.OnlyMirrored && record.Branch == o.branch; pushedElsewhere {
			record = nil
		}
		s.commits = append(s.commits, candidate{
			Commit: commit, record: record, finished: record != nil && o.ledger.AllFinished(record.Turns),
			confirmed: o.request.Confirmed[commit.ID], removed: removed[commit.ID],
		})
	}
	return judge(s), nil
}

// Removed finds which of the outgoing commits the remote has had, under any branch name, and has no more.
func (p Planner) Removed(ctx context.Context, o *Outgoing) (map[git.ID]bool, error) {
	removed := map[git.ID]bool{}
	if len(o.Commits) == 1 && o.Commits[0].ID == o.request.JustMade.ID {
		return removed, nil
	}
	var tips []git.ID
	for tracking, former := range o.ledger.Removed {
		if strings.HasPrefix(tracking, o.To.Siblings()) {
			tips = append(tips, former...)
		}
	}
	unpruned, err := p.Tree.Repo.Commits(ctx, tips)
	if err != nil {
		return nil, err
	}
	commits, err := p.Tree.Repo.Log(ctx, git.Range{From: git.IDs(unpruned), Not: []git.ID{o.theirs}})
	for _, commit := range commits {
		removed[commit.ID] = true
	}
	// Someone else's fetch may have seen the removal first.
	for _, record := range o.ledger.Commits {
		if record.WasPushed(o.branch, o.To) && o.theirs != "" {
			removed[record.ID] = true
		}
	}
	return removed, err
}

// pushBlocker words a verdict's objection. Where there is none, it looks into the commits that have not been scanned.
func (p *Pusher) pushBlocker(ctx context.Context, o *Outgoing, v verdict) (*problem, error) {
	switch commit := v.commit.Commit; v.objection {
	case branchDiverted:
		return p.diverted(ctx, o)
	case branchGone:
		return &problem{Message: pull.DeletedBranchNote(o.To, p.Reporter.Hints)}, nil
	case commitRemoved:
		return new(notPushed(commit, "it was removed from "+phrase.Quote(o.To.Label())).then("to drop it here too and publish the rest, run: ", "resolve")), nil
	case notATurns:
		return forReview(commit, claims.NotATurnsWork), nil
	case blockedByTracker:
		return forReview(commit, v.commit.record.Blocked), nil
	case turnUnfinished:
		remedy := p.Reporter.Hints.FlushAll()
		for _, id := range v.commit.record.Turns {
			if o.ledger.Turns[id].State == ledger.Unfinished {
				remedy = hold.KeepOrRestore(id, p.Reporter.Hints)
			}
		}
		return new(notPushed(commit, "its turn has not finished").hint(remedy)), nil
	}
	if blocker, err := p.screenBorrowed(ctx, o); err != nil || blocker != nil {
		return blocker, err
	}
	if blocker, err := p.screenCommits(ctx, o, v.unscanned); err != nil || blocker != nil {
		return blocker, err
	}
	return p.rewritten(ctx, o)
}

// rewritten stops the push of a branch whose pushed commits an agent has amended, squashed or rebased.
// Only force could publish that, and a replay would bring the old commits back.
func (p *Pusher) rewritten(ctx context.Context, o *Outgoing) (*problem, error) {
	if rewritten, err := p.Tree.Rewritten(ctx, o.branch, o.tip, o.theirs); err != nil || !rewritten {
		return nil, err
	}
	lease := phrase.ShellWord("--force-with-lease=" + o.To.Branch + ":" + string(o.theirs))
	force := fmt.Sprintf("git push %s %s %s", lease, phrase.ShellWord(o.To.Label()), phrase.ShellWord(string(o.Commits[0].ID)+":"+git.BranchRef(o.To.Branch)))
	return new(problemf("nothing was pushed, since commits that %s has were rewritten here; the new ones are kept", phrase.Quote(o.To.String())).
		then("to replace the remote's with git push --force-with-lease, a person can run: "+p.Reporter.Hints.Shell(force)+
			"\nor, to publish them on a new branch, run: ", "propose")), nil
}

func notPushed(commit git.Commit, why string) problem {
	return problemf("nothing was pushed, since that would publish %s %s, and %s", commit.ID.Short(), phrase.Excerpt(commit.Subject()), why)
}

func forReview(commit git.Commit, why string) *problem {
	return new(notPushed(commit, why).then("a person can review and publish it with: ", "safe-push"))
}

func (p *Pusher) diverted(ctx context.Context, o *Outgoing) (*problem, error) {
	config, err := p.Tree.Config(ctx)
	ref, _ := config.Diversion(o.branch)
	what := "sends " + phrase.Quote(o.branch) + " to " + phrase.Quote(ref)
	if ref == "" {
		what, ref = "leaves out "+phrase.Quote(o.branch), git.BranchRef(o.branch)
	}
	return new(problemf("nothing was pushed, since a push refspec of %s %s", phrase.Quote(o.To.Label()), what).
		hint("a person can send it with: " + p.Reporter.Hints.Shell("git push "+phrase.ShellWord(o.To.Label())+" "+phrase.ShellWord(o.branch+":"+ref)))), err
}

// withoutMergedIn leaves out what merges brought in from branches that are on a remote already.
func (p *Pusher) withoutMergedIn(ctx context.Context, o *Outgoing) ([]git.Commit, error) {
	if !slices.ContainsFunc(o.Commits, git.Commit.IsMerge) {
		return o.Commits, nil
	}
	private, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{o.Commits[0].ID}, NotOnRemotes: "*", Limit: MaxOutgoing})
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

// screenCommits holds an agent's own commits to the filters that ours have passed.
func (p *Pusher) screenCommits(ctx context.Context, o *Outgoing, commits []git.Commit) (*problem, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	policy, err := p.Screener.PolicyAt(ctx, o.policyCommit(), nil)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		remedy := "take that out of the commit, starting with: " + p.Reporter.Hints.Shell("git switch "+phrase.ShellWord(o.branch)+" && git reset "+commit.ID.Short()+"^")
		if secret, err := screen.SecretInMessage(policy, commit.Message); err != nil || secret != "" {
			commit.Message = p.Tree.Redact(commit.Message)
			return new(notPushed(commit, secret).hint(remedy)), err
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
			if h.Allowable() {
				remedy += "; or, if it holds no secret, a person can run: " + p.Reporter.Hints.Command("allow "+phrase.PathArguments(paths))
			}
			return new(notPushed(commit, fmt.Sprintf("it changes %s (%s): %s", phrase.Quote(paths[0]), h.Reason, h.Detail)).hint(remedy)), nil
		}
	}
	return nil, nil
}

// policyCommit has the allowlist for an agent's commits. That is the one from under them, or a
// newer commit of ours, which may have a person's lines. An agent's own change to it is refused in either case.
func (o *Outgoing) policyCommit() git.ID {
	for _, commit := range o.Commits {
		if record := o.ledger.Commit(commit.ID, o.branch); record != nil && record.Own {
			return commit.ID
		}
	}
	return o.Commits[len(o.Commits)-1].Parent()
}

func (p *Pusher) judgeDeletions(ctx context.Context, o *Outgoing, commit git.Commit, changes []git.Change) (*problem, error) {
	if slices.ContainsFunc(o.turns(), func(id ledger.TurnID) bool { return o.ledger.Turns[id].Unlimited }) {
		return nil, nil
	}
	deletes, err := p.Screener.MassDeletion(ctx, commit.Parent(), changes)
	if deletes == "" {
		return nil, err
	}
	return new(notPushed(commit, "it "+deletes).hint("if that is meant, a person can run: " + p.Reporter.Hints.Command("flush --all"))), nil
}

const maxBorrowed = 500

// screenBorrowed looks for secrets in what a push to a fork takes along from the upstream.
// Those commits are someone's finished work, but the upstream may be private.
func (p *Pusher) screenBorrowed(ctx context.Context, o *Outgoing) (blocker *problem, err error) {
	borrowed, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{o.upstreamTip}, NotOnRemotes: o.remoteGlob(), Limit: maxBorrowed})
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
	err = p.Screener.Scan(ctx, policy, changes, func(change screen.Scanned) {
		if h := hold.BySecret(change.Findings); h != nil && blocker == nil {
			blocker = forReview(borrowed[slices.Index(git.IDs(borrowed), change.Commit)],
				phrase.Quote(o.To.Label())+" does not have that yet: in "+phrase.Quote(change.Path)+", "+h.Detail)
		}
	})
	return blocker, err
}
