package propose

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// switchTo changes branch with one `git switch`, which outlives a kill. All else follows from where HEAD then is.
func (p *Proposer) switchTo(ctx context.Context, s *ledger.SwitchIntent) error {
	ctx = context.WithoutCancel(ctx)
	if err := p.Tree.Intend(ctx, ledger.Intent{Switch: s}); err != nil {
		return err
	}
	failure := worktree.RetryOnLock(func() error { return p.Tree.Repo.Switch(ctx, s.To, s.Creates) })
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

// FinishSwitch has the turns' work follow HEAD, if that has moved. It serves after a crash too.
func (p *Proposer) FinishSwitch(ctx context.Context, s *ledger.SwitchIntent) (switched bool, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return false, err
	}
	if switched = head.Branch == s.To.Branch && (head.Branch != "" || head == s.To); !switched {
		return false, p.Tree.ClearIntent(ctx)
	}
	if err := p.giveUp(ctx, s); err != nil {
		return true, err
	}
	incoming, err := p.Tree.Between(ctx, s.From.Commit, s.To.Commit)
	if err == nil {
		err = p.Tracker.Pulled(ctx, incoming)
	}
	if err != nil {
		return true, err
	}
	return true, p.Tree.Update(ctx, func(l *ledger.Ledger) { follow(l, s) })
}

// giveUp takes the old branch back to below the commits that went along, unless someone has moved it or is on it.
func (p *Proposer) giveUp(ctx context.Context, s *ledger.SwitchIntent) error {
	if s.From.Branch == "" || s.Keeps == s.From.Commit {
		return nil
	}
	ref := git.BranchRef(s.From.Branch)
	if tip, err := p.Tree.Repo.Resolve(ctx, ref); err != nil || tip != s.From.Commit {
		return err
	}
	if holder, err := p.Tree.Repo.WorktreeOf(ctx, s.From.Branch); err != nil || holder != "" {
		return err
	}
	return worktree.RetryOnLock(func() error {
		return p.Tree.Repo.SwapRef(ctx, ref, s.From.Commit, s.Keeps, "hand commits to "+s.To.Branch)
	})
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
	l.Intent = nil
}
