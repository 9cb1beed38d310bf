package propose

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// switchTo changes branch with one `git switch`, which outlives a kill. All else follows from where HEAD then is.
func (p *Proposer) switchTo(ctx context.Context, s *ledger.SwitchIntent) error {
	ctx = context.WithoutCancel(ctx)
	if err := p.Tree.Intend(ctx, ledger.Intent{Switch: s}); err != nil {
		return err
	}
	var failure error
	if s.AdvancesBase() {
		failure = p.Tree.Repo.FastForwardElsewhere(ctx, s.To.Branch, s.To.Commit)
	}
	if failure == nil {
		failure = p.checkOut(ctx, s)
	}
	p.Tree.Forget()
	switched, err := p.FinishSwitch(ctx, s)
	if !switched {
		return errors.Join(failure, err)
	}
	// A failing post-checkout hook fails the command, but not the switch.
	if failure != nil {
		p.Reporter.Log("the branch was switched, but git complained: " + phrase.ErrorText(failure))
	}
	return err
}

// checkOut puts back the files of a switch that fails half way.
func (p *Proposer) checkOut(ctx context.Context, s *ledger.SwitchIntent) error {
	step := func() error { return p.Tree.Repo.Switch(ctx, s.To, s.Task != nil) }
	if s.From.Commit == s.To.Commit {
		return git.RetryOnLock(step)
	}
	return errors.Join(p.Mover.Guarded(ctx, s.From, s.To.Commit, step))
}

// FinishSwitch has the turns' work follow HEAD if that has moved, and else takes the switch back. It serves after a crash too.
func (p *Proposer) FinishSwitch(ctx context.Context, s *ledger.SwitchIntent) (switched bool, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return false, err
	}
	if switched = head.Branch == s.To.Branch && (head.Branch != "" || head == s.To); !switched {
		if s.AdvancesBase() {
			err = p.moveUnused(ctx, s.To, s.BaseWas, "take back a switch")
		}
		return false, errors.Join(err, p.Tree.ClearIntent(ctx))
	}
	if err := p.moveUnused(ctx, s.From, s.Keeps, "hand commits to "+s.To.Branch); err != nil {
		return true, err
	}
	if err := p.trackNewBase(ctx, s); err != nil {
		return true, err
	}
	if err := p.Mover.Arrived(ctx, s.From.Commit, s.To.Commit); err != nil {
		return true, err
	}
	if err := p.recordTasks(ctx, s); err != nil {
		return true, err
	}
	listeners := []ledger.SessionKey{p.Listener}
	err = p.Tree.Update(ctx, func(l *ledger.Ledger) {
		listeners = lists.AppendNew(listeners, claims.Listeners(l, slices.Sorted(maps.Keys(l.Turns)))...)
		follow(l, s)
	})
	p.Reporter.Renamed(s.Renamed)
	p.Reporter.Tell(listeners, describe(s))
	if s.Task != nil {
		p.Tasks.TellOfSubmodule(listeners, s.To.Branch)
	}
	return true, err
}

// moveUnused moves a branch, unless someone else has moved it or has it checked out.
func (p *Proposer) moveUnused(ctx context.Context, branch git.Head, to git.ID, why string) error {
	if branch.Branch == "" || to == branch.Commit {
		return nil
	}
	ref := git.BranchRef(branch.Branch)
	if tip, err := p.Tree.Repo.Resolve(ctx, ref); err != nil || tip != branch.Commit {
		return err
	}
	if holder, err := p.Tree.Repo.WorktreeOf(ctx, branch.Branch); err != nil || holder != "" {
		return err
	}
	return git.RetryOnLock(func() error { return p.Tree.Repo.SwapRef(ctx, ref, branch.Commit, to, why) })
}

// trackNewBase gives an upstream to a base that had no local branch.
func (p *Proposer) trackNewBase(ctx context.Context, s *ledger.SwitchIntent) error {
	if !s.AdvancesBase() || s.BaseWas != "" {
		return nil
	}
	defer p.Tree.Forget()
	return p.Tree.Repo.SetUpstream(ctx, s.To.Branch, git.RemoteBranch{Remote: s.Base.Remote, Branch: s.Base.Branch})
}

// recordTasks can be repeated, since nothing is pushed while the intent lasts.
func (p *Proposer) recordTasks(ctx context.Context, s *ledger.SwitchIntent) error {
	left, wasTask, err := p.Tree.Tasks.Get(s.From.Branch)
	switch gaveUpAll := s.Task != nil && left.Pushed == "" && (s.Keeps == "" || s.Keeps == left.Start); {
	case err != nil, !wasTask:
	case gaveUpAll:
		err = p.Tree.Tasks.Forget(ctx, s.From.Branch)
	default:
		err = p.Tasks.Change(ctx, s.From.Branch, func(task *ledger.Task) { task.Stuck, task.OpenMerge = "", ledger.OpenMerge{} })
	}
	if err != nil || s.Task == nil {
		return err
	}
	return p.Tree.Tasks.Put(ctx, s.To.Branch, *s.Task)
}

// follow gives the new branch everyone's work on the old one, and ends the intent.
func follow(l *ledger.Ledger, s *ledger.SwitchIntent) {
	for _, claim := range l.Claims {
		if claim.Head.Branch == s.From.Branch {
			claim.Head.Branch = s.To.Branch
		}
	}
	for _, call := range l.Calls {
		if call.Kind == ledger.FileCall && call.Head.Branch == s.From.Branch {
			call.Head.Branch = s.To.Branch
		}
	}
	l.Forget(s.From.Branch, s.Replaced...)
	for _, commit := range s.Commits {
		l.Record(commit)
	}
	claims.ForgetSolvedProblem(l)
	l.Flow.Parked, l.Intent = ledger.Parked{}, nil
	if s.To.Branch == "" {
		l.Flow.Parked = ledger.Parked{Base: s.Base, Commit: s.To.Commit}
	}
}

func describe(s *ledger.SwitchIntent) report.Message {
	leavesCommits := s.Task != nil && s.Because == "" && s.From.Commit != s.To.Commit
	var what string
	switch {
	case leavesCommits:
		what = "switched to the new branch " + phrase.Quote(s.To.Branch) + ", which starts below a person's unpushed commits, and so lacks their changes"
	case s.Task != nil && s.Task.Parent != "" && string(s.Task.Parent) == s.Task.Base.Branch:
		what = "switched to the new branch " + phrase.Quote(s.To.Branch) + ", which is to be merged into the task " + phrase.Quote(s.Task.Base.Branch)
	case s.Task != nil:
		what = "switched to the new branch " + phrase.Quote(s.To.Branch)
	case s.To.Branch != "":
		what = "switched to " + phrase.Quote(s.To.Branch) + ", which is now at " + s.To.Commit.Short()
	default:
		what = "HEAD is now detached at " + s.To.Commit.Short() + ", the tip of " + phrase.Quote(s.Base.Branch) + " on the remote, where the next task will start"
	}
	if s.Because != "" {
		what = s.Because + "; " + what
	}
	return report.Noticef("%s", what)
}
