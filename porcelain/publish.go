package porcelain

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// publishing is how far a publish goes.
type publishing struct {
	// only limits the commit to one turn's work.
	only   ledger.TurnID
	noPush bool
}

// publish commits every finished turn's work, oldest first, and pushes.
func (w *site) publish(ctx context.Context, p publishing) error {
	if !w.opts.Commit {
		w.reporter.Note(report.Noticef("nothing was committed or pushed, since GIT_HOOK_COMMIT is off"))
		return nil
	}
	return w.withRepoLock(ctx, true, func() error { return w.commitAndPush(ctx, p) })
}

func (w *site) commitAndPush(ctx context.Context, p publishing) error {
	defer w.reporter.TellCommits()
	errs := []error{w.tracker().Resume(ctx)}
	tried := map[ledger.TurnID]bool{}
	for {
		l, err := w.tree.Store.Read(ctx)
		if err != nil {
			return err
		}
		turns := slices.DeleteFunc(claims.Queued(l), func(t *ledger.Turn) bool { return tried[t.ID] || p.only != "" && t.ID != p.only })
		if len(turns) == 0 {
			break
		}
		tried[turns[0].ID] = true
		errs = append(errs, w.commitTurn(ctx, turns[0].ID))
	}
	if !w.tree.Store.Rehearsing() {
		errs = append(errs, w.pushAll(ctx, p.noPush), w.tree.Update(ctx, w.tree.Store.Sweep))
	}
	return errors.Join(errs...)
}

// due reports, without starting git, whether a publish could get any further than the last.
func (w *site) due(ctx context.Context) bool {
	l, err := w.tree.Store.Read(ctx)
	if err != nil || !w.opts.Commit {
		return false
	}
	if l.Intent != nil || slices.ContainsFunc(l.Unpushed(), func(c *ledger.Commit) bool {
		return !c.Local && l.AllFinished(c.Turns)
	}) {
		return true
	}
	if len(l.Claims) == 0 {
		return false
	}
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return true
	}
	closed := w.branches.WhyClosed(head.Branch) != ""
	for _, claim := range l.Claims {
		if claims.CommittingTurn(l, claim) != nil && hold.WorthRetrying(claim.Hold, hold.Moment{Head: head, Closed: closed}) {
			return true
		}
	}
	return false
}
