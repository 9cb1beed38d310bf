package propose

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// MoveOn leaves a task that is merged or whose name is taken, and keeps a detached HEAD that stands in for
// the base at its tip. It goes by the last look. If HEAD has to stay where it no longer belongs, it says why.
func (p *Proposer) MoveOn(ctx context.Context) (stays bool, err error) {
	c, facts, err := p.Tasks.Standing(ctx)
	var why report.Message
	switch verdict := admit.Judge(facts); {
	case err != nil:
	case c.IsParked:
		why, err = p.followBase(ctx, c)
	case !c.IsTask:
	case verdict == admit.Merged:
		why, err = p.leaveMerged(ctx, c, nil)
	case verdict == admit.NameTaken:
		why, err = p.rename(ctx, c, facts.Why())
	case c.Over():
		why = report.Problemf("%s, so it keeps its commits, and nothing is pushed", facts.Why()).
			Hint(facts.Reopening() + "to start the next task on a fresh base, run: " + p.Reporter.Hints.Command("next"))
	}
	if err != nil || why.What == "" {
		return err != nil, err
	}
	return true, p.stay(ctx, c, why)
}

func (p *Proposer) stay(ctx context.Context, c task.Current, why report.Message) error {
	if c.IsTask {
		why = why.While(ledger.NoteTopic{Kind: ledger.StuckTask})
	}
	p.Reporter.Note(why.Once(why.What))
	return p.Tasks.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Stuck = why.Text() })
}

// rename gives a task that was never pushed a name that is free, with all of its commits. The message is empty if it could.
func (p *Proposer) rename(ctx context.Context, c task.Current, because string) (stuck report.Message, err error) {
	if busy, err := p.busy(ctx); err != nil || busy != "" {
		return report.Problemf("%s, and this one cannot get a new one yet: %s", because, busy).Hint("once that is over, run: " + p.Reporter.Hints.Command("flush")), err
	}
	_, unpushed, err := p.unpushed(ctx)
	if err != nil {
		return stuck, err
	}
	intent := unpushed.handOver()
	intent.Keeps, intent.Because = "", because
	return stuck, p.begin(ctx, c, intent, "", unpushed.subject(c.Subject))
}

// named is a task that a person has asked for. Its branch may be left to its subject.
type named struct{ branch, subject string }

// leaveMerged takes later commits to the next task's branch. With none it goes to the base, unless a task is asked for. The message is empty if it could.
func (p *Proposer) leaveMerged(ctx context.Context, c task.Current, asked *named) (stuck report.Message, err error) {
	hints := p.Reporter.Hints
	stay := func(obstacle, remedy string) report.Message {
		return report.Problemf("%s is merged, so nothing more is pushed to it, but it could not be left for a fresh %s: %s",
			phrase.Quote(c.Head.Branch), phrase.Quote(c.Base.Branch), obstacle).Hint(remedy)
	}
	if busy, err := p.cannotLeave(ctx, c); err != nil || busy != "" {
		return stay(busy, "once that is over, run: "+hints.Command("flush")), err
	}
	tip, err := p.Tasks.Tip(ctx, c.Base)
	if err != nil || c.Merged == "" || tip == "" {
		return stay("that could not be fetched", "once the remote answers, run: "+hints.Command("flush")), err
	}
	later, err := p.laterWork(ctx, c, tip)
	if err != nil {
		return stuck, err
	}
	if i := slices.IndexFunc(later.commits, later.isPersons); i >= 0 {
		return stay("the later commit "+later.commits[i].ID.Short()+" is a person's", task.LeaveByGit(c.Head.Branch, tip, later.bottom(), hints)), nil
	}
	// What resolve has left with markers gets a task once it can be committed, and until then can be restored.
	if len(later.commits) == 0 && asked == nil && claims.AnyInConflict(later.ledger) {
		return stuck, p.Tasks.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Stuck = "" })
	}
	intent, obstacle, err := p.replay(ctx, later, tip)
	if err != nil || obstacle != "" {
		return stay(obstacle, "to take all later work along, with markers where it clashes, run: "+hints.Command("resolve")), err
	}
	intent.Because = phrase.Quote(c.Head.Branch) + " is merged"
	if asked != nil {
		return stuck, p.begin(ctx, c, intent, asked.branch, later.subject(asked.subject))
	}
	if len(intent.Commits) > 0 {
		return stuck, p.begin(ctx, c, intent, "", later.subject(""))
	}
	intent.Keeps = c.Head.Commit
	return stuck, p.toBase(ctx, intent, c.Base)
}

// laterWork lists the branch's commits that its merge did not take in.
func (p *Proposer) laterWork(ctx context.Context, c task.Current, baseTip git.ID) (stack, error) {
	merged, err := p.Tasks.LastMerged(ctx, c)
	if err != nil {
		return stack{}, err
	}
	return p.stackOf(ctx, c.Head, git.Range{Not: []git.ID{merged, baseTip}})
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
// detached there if the local branch is checked out elsewhere, has commits of its own, or would take the next turn's work itself.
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
	shared, err := p.Tasks.IsShared(ctx, base)
	if err != nil {
		return err
	}
	intent.Task, intent.Base = nil, base
	if forward && holder == "" && shared {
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
