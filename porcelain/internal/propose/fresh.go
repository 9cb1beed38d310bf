package propose

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// MoveOn leaves a task that is merged, and keeps a detached HEAD that stands in for the base at its
// tip. It goes by the last fetch. If HEAD has to stay where it no longer belongs, it says why.
func (p *Proposer) MoveOn(ctx context.Context) (stays bool, err error) {
	c, err := p.Tasks.Current(ctx)
	var why report.Message
	switch {
	case err != nil:
	case c.IsParked:
		why, err = p.followBase(ctx, c)
	case c.Merged != "":
		why, err = p.leaveMerged(ctx, c)
	case c.Gone:
		why = report.Problemf("%s is gone from the remote and is not merged, so it keeps its commits, and nothing is pushed", phrase.Quote(c.Head.Branch)).
			Hint("to start the next task on a fresh base, run: " + p.Reporter.Hints.Command("next"))
	}
	if err != nil || why.What == "" {
		return err != nil, err
	}
	if c.IsTask {
		why = why.While(ledger.NoteTopic{Kind: ledger.StuckTask})
	}
	p.Reporter.Note(why.Once(why.What))
	return true, p.Tasks.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Stuck = why.Text() })
}

// leaveMerged takes later commits to the next task's branch, or with none goes to the base. The message is empty if it could.
func (p *Proposer) leaveMerged(ctx context.Context, c task.Current) (stuck report.Message, err error) {
	hints := p.Reporter.Hints
	stay := func(obstacle, remedy string) report.Message {
		return report.Problemf("%s is merged, so nothing more is pushed to it, but it could not be left for a fresh %s: %s",
			phrase.Quote(c.Head.Branch), phrase.Quote(c.Base.Branch), obstacle).Hint(remedy)
	}
	if busy, err := p.busy(ctx); err != nil || busy != "" {
		return stay(busy, "once that is over, run: "+hints.Command("flush")), err
	}
	tip, err := p.Tasks.Tip(ctx, c.Base)
	if err != nil {
		return stuck, err
	}
	later, err := p.laterWork(ctx, c, tip)
	if err != nil {
		return stuck, err
	}
	byHand := "to take the later commits along by hand, run: " + hints.Shell("git switch -c BRANCH && git rebase --onto "+tip.Short()+" "+later.bottom().Short()) +
		"; to leave them here, run: " + hints.Command("next")
	if i := slices.IndexFunc(later.commits, later.isPersons); i >= 0 {
		return stay("the later commit "+later.commits[i].ID.Short()+" is a person's", byHand), nil
	}
	intent, obstacle, err := p.replay(ctx, later, tip)
	if err != nil || obstacle != "" {
		return stay(obstacle, byHand), err
	}
	if obstacle, err = p.inTheWay(ctx, intent); err != nil || obstacle != "" {
		return stay(obstacle, "commit that work or put it aside, then run: "+hints.Command("flush")), err
	}
	intent.Because = phrase.Quote(c.Head.Branch) + " is merged"
	if len(intent.Commits) > 0 {
		return stuck, p.begin(ctx, c, intent, "", later.subject(""))
	}
	intent.Keeps = c.Head.Commit
	return stuck, p.toBase(ctx, intent, c.Base)
}

// laterWork lists the branch's commits that its merge did not take in.
func (p *Proposer) laterWork(ctx context.Context, c task.Current, baseTip git.ID) (stack, error) {
	span := git.Range{Not: []git.ID{c.Merged, baseTip}}
	pushedLater, err := p.Tree.Repo.Contains(ctx, c.Pushed, c.Merged)
	if err != nil {
		return stack{}, err
	}
	// If a reviewer rewrote the branch before the merge, what was pushed went in under other ids.
	if !pushedLater {
		span.Not = append(span.Not, c.Pushed)
	}
	return p.stackOf(ctx, c.Head, span)
}

// followBase is the pull of a HEAD that was detached because the base could not be checked out. The message is empty unless it stays behind.
func (p *Proposer) followBase(ctx context.Context, c task.Current) (behind report.Message, err error) {
	tip, err := p.Tasks.Tip(ctx, c.Base)
	if err != nil || tip == "" || tip == c.Head.Commit {
		return behind, err
	}
	intent := &ledger.SwitchIntent{From: c.Head, To: git.Head{Commit: tip}, Keeps: c.Head.Commit}
	obstacle, err := p.busy(ctx)
	if err == nil && obstacle == "" {
		obstacle, err = p.inTheWay(ctx, intent)
	}
	if err != nil || obstacle != "" {
		return report.Problemf("HEAD is behind %s, and was not moved: %s", phrase.Quote(c.Base.Branch), obstacle).
			Hint("once that is resolved, run: " + p.Reporter.Hints.Command("next")), err
	}
	return behind, p.toBase(ctx, intent, c.Base)
}

// toBase completes the plan of a switch to a base's tip, and carries it out. HEAD is
// detached there if the local branch is checked out elsewhere, or has commits of its own.
func (p *Proposer) toBase(ctx context.Context, intent *ledger.SwitchIntent, base ledger.Base) error {
	local, err := p.Tree.Repo.Resolve(ctx, git.BranchRef(base.Branch))
	if err != nil {
		return err
	}
	forward, err := p.Tree.Repo.Contains(ctx, intent.To.Commit, local)
	if err != nil {
		return err
	}
	holder, err := p.Tree.Repo.WorktreeOf(ctx, base.Branch)
	if err != nil {
		return err
	}
	intent.Task, intent.Base = nil, base
	if forward && holder == "" {
		intent.To.Branch, intent.BaseWas = base.Branch, local
	}
	return p.switchTo(ctx, intent)
}

// inTheWay says which uncommitted work a switch would overwrite, if any.
func (p *Proposer) inTheWay(ctx context.Context, intent *ledger.SwitchIntent) (string, error) {
	paths, err := p.Mover.InTheWay(ctx, intent.From.Commit, intent.To.Commit)
	if len(paths) > 0 {
		return "that would overwrite the uncommitted work in " + phrase.List(paths), err
	}
	return "", err
}
