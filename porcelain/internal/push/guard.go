package push

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// planReset plans to drop the unpushed own commits at the tip of a branch.
func planReset(l *ledger.Ledger, branch string, tip git.ID) (protect.Reset, bool) {
	var own []protect.Commit
	for _, commit := range l.Unpushed() {
		if commit.Own && commit.Branch == branch {
			own = append(own, protect.Commit{ID: string(commit.ID), Parent: string(commit.Parent)})
		}
	}
	return protect.PlanReset(string(tip), own)
}

// guard answers a refusal that no retry can get past: it drops our commits and leaves their changes staged.
func (p *Pusher) guard(ctx context.Context, o *Outgoing, class protect.Class, push protect.Push) error {
	p.Reporter.Report.PushFailure = class
	h := hold.New(hold.Refused, fmt.Sprintf("%s refused the commit: %s", phrase.Quote(o.To.Label()), wordsOf(push)))
	if class == protect.Protected {
		h = hold.New(hold.Protected, whyProtected(o, push))
		if err := p.Branches.Close(ctx, o.branch, h.Detail, o.listeners()); err != nil {
			return err
		}
	}
	if err := p.record(ctx, o.stored(class, problemf("%s", h.Detail))); err != nil {
		return err
	}
	dropped, err := p.softReset(ctx, o, h)
	if err != nil || len(dropped) == len(o.Commits) {
		return err
	}
	stranded := o.Commits[len(dropped)].ID.Short() + " is stranded, unpushed: it is not hermes-git's to drop, or has other commits on top"
	if class == protect.Protected {
		o.Commits = o.Commits[len(dropped):]
		return p.strandedOnClosed(ctx, o, h.Detail, stranded)
	}
	mend := "git rebase --interactive --autostash " + cmp.Or(o.Commits[len(o.Commits)-1].Parent().Short(), "--root") + " " + phrase.ShellWord(o.branch)
	return p.pushProblem(ctx, o, class, problemf("%s, so %s", h.Detail, stranded).
		hint("a person can mend and publish it with: "+p.Reporter.Hints.Shell(mend+" && "+p.Reporter.Hints.Call("safe-push"))))
}

func whyProtected(o *Outgoing, push protect.Push) string {
	cause := wordsOf(push)
	if protect.NeedsPullRequest(push) {
		cause = "a pull request is required"
	}
	return fmt.Sprintf("%s rejects direct pushes to %s (%s)", phrase.Quote(o.To.Label()), phrase.Quote(o.branch), cause)
}

func (p *Pusher) softReset(ctx context.Context, o *Outgoing, h *hold.Hold) (dropped []git.ID, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	operation, err := p.Tree.Repo.Operation(ctx)
	// On another branch, or in a merge, the dropped changes would not be left staged.
	if err != nil || operation != "" || head != (git.Head{Branch: o.branch, Commit: o.Commits[0].ID}) {
		return nil, err
	}
	reset, ok := planReset(o.ledger, o.branch, head.Commit)
	if !ok {
		return nil, nil
	}
	intent := &ledger.ResetIntent{Branch: o.branch, Tip: head.Commit, Base: git.ID(reset.Base), Hold: ledger.Hold{Reason: string(h.Reason), Detail: h.Detail}}
	intent.Dropped = lists.As[git.ID](reset.Dropped)
	if h.Reason == hold.Protected {
		if err := p.Mover.Keep(ctx, head.Commit); err != nil {
			return nil, err
		}
	}
	err = p.Mover.Run(ctx, ledger.Intent{Reset: intent}, p.Committer.Requeue(intent))
	if _, stayed := errors.AsType[*move.Failure](err); stayed {
		return nil, nil
	}
	return intent.Dropped[:min(len(intent.Dropped), len(o.Commits))], err
}
