package porcelain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// refs lets the guard change a repository.
type refs struct {
	ctx  context.Context
	repo *git.Repo
}

func (r refs) Swap(ref, from, to string) error {
	return worktree.RetryOnLock(func() error { return r.repo.SwapRef(r.ctx, ref, git.ID(from), git.ID(to), "take back own commits") })
}

// planReset plans to drop the unpushed own commits at the tip of a branch.
func planReset(l *ledger.Ledger, branch string, tip git.ID) (protect.Reset, bool) {
	var own []protect.Commit
	for _, commit := range l.Unpushed() {
		if commit.Own && commit.Branch == branch {
			own = append(own, protect.Commit{ID: string(commit.ID), Parent: string(commit.Parent)})
		}
	}
	return protect.PlanReset(branch, string(tip), own)
}

// guard answers a refusal that no retry can get past: it drops our commits and leaves their changes staged.
func (w *site) guard(ctx context.Context, o *outgoing, class protect.Class, push protect.Push) error {
	w.reporter.Report.PushFailure = class
	h := hold.New(hold.Refused, fmt.Sprintf("%s refused the commit: %s", phrase.Show(o.to.Remote), wordsOf(push)))
	if class == protect.Protected {
		cause := wordsOf(push)
		if protect.NeedsPullRequest(push) {
			cause = "a pull request is required"
		}
		h = hold.New(hold.Protected, fmt.Sprintf("%s rejects direct pushes to %s (%s)", phrase.Show(o.to.Remote), phrase.Show(o.branch), cause))
		if err := w.branches.Close(ctx, o.branch, h.Detail, claims.Listeners(o.ledger, o.turns())); err != nil {
			return err
		}
	}
	if err := w.recordProblem(ctx, class, h.Detail); err != nil {
		return err
	}
	dropped, err := w.softReset(ctx, o, h)
	if err != nil || len(dropped) == len(o.commits) {
		return err
	}
	stranded := o.commits[len(dropped)].ID.Short() + " is stranded, unpushed: it is not hermes-git's to drop, or has other commits on top"
	if class == protect.Protected {
		w.reporter.TellProtected(claims.Listeners(o.ledger, o.turns()), o.branch, h.Detail, stranded)
		return nil
	}
	return w.pushProblem(ctx, o, class, report.Problemf("%s, so %s", h.Detail, stranded).
		Hint("mend it with git rebase -i, then run: "+w.reporter.Hints.For("safe-push")))
}

func (w *site) softReset(ctx context.Context, o *outgoing, h *hold.Hold) (dropped []git.ID, err error) {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	operation, err := w.tree.Repo.Operation(ctx)
	// On another branch, or in a merge, the dropped changes would not be left staged.
	if err != nil || operation != "" || head != (git.Head{Branch: o.branch, Commit: o.commits[0].ID}) {
		return nil, err
	}
	reset, ok := planReset(o.ledger, o.branch, head.Commit)
	if !ok {
		return nil, nil
	}
	intent := &ledger.ResetIntent{Branch: o.branch, Tip: head.Commit, Base: git.ID(reset.Base), Hold: ledger.Hold{Reason: string(h.Reason), Detail: h.Detail}}
	for _, id := range reset.Dropped {
		intent.Dropped = append(intent.Dropped, git.ID(id))
	}
	if err := w.locked.Intend(ctx, ledger.Intent{Reset: intent}); err != nil {
		return nil, err
	}
	if h.Reason == hold.Protected {
		if err := errors.Join(w.expireKeptRefs(ctx), reset.Keep(refs{ctx, w.tree.Repo}, time.Now())); err != nil {
			return nil, errors.Join(err, w.locked.ClearIntent(ctx))
		}
	}
	if reset.Apply(refs{ctx, w.tree.Repo}) != nil {
		return nil, w.locked.ClearIntent(ctx)
	}
	return intent.Dropped[:min(len(intent.Dropped), len(o.commits))], w.finishReset(ctx, intent)
}

func (w *site) expireKeptRefs(ctx context.Context) error {
	kept, err := w.tree.Repo.Refs(ctx, protect.KeptRefs)
	for _, ref := range kept {
		if protect.Expired(ref.Name, time.Now()) {
			err = errors.Join(err, w.tree.Repo.SwapRef(ctx, ref.Name, ref.ID, "", "expire"))
		}
	}
	return err
}

// finishReset queues the work of dropped commits again. It serves after a crash too.
func (w *site) finishReset(ctx context.Context, reset *ledger.ResetIntent) error {
	w.survey = nil
	tip, err := w.tree.Repo.Resolve(ctx, git.BranchRef(reset.Branch))
	if err != nil {
		return err
	}
	if kept, err := w.tree.Repo.Contains(ctx, tip, reset.Tip); err != nil || kept {
		return errors.Join(err, w.locked.ClearIntent(ctx))
	}
	b, err := w.requeue(ctx, reset)
	if err != nil {
		return err
	}
	w.reporter.Dropped(reset.Dropped)
	return w.recordHolds(ctx, b)
}
