package porcelain

import (
	"cmp"
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/propose"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
)

var errCommitsOff = phrase.Problemf("GIT_HOOK_COMMIT is off, so nothing is committed or pushed").Hint("run it with GIT_HOOK_COMMIT=on")

// Propose moves the work that a protected branch refused to a new branch, and pushes that.
func (e *Engine) Propose(ctx context.Context, c Caller, branch string) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if !w.opts.Commit {
		return Result{}, errCommitsOff
	}
	if err := w.withRepoLock(ctx, true, func(w *lockedSite) error { return w.propose(ctx, branch) }); err != nil {
		return Result{}, err
	}
	return j.result(ctx), nil
}

func (w *lockedSite) propose(ctx context.Context, branch string) error {
	old, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	to, _, err := w.planner().Target(ctx, branch)
	if err != nil {
		return err
	}
	if err := w.proposer().AtHead(ctx, branch); err != nil {
		return err
	}
	outcome, err := w.commitAndPush(ctx, publishing{})
	if err != nil {
		return err
	}
	config, err := w.tree.Config(ctx)
	link := cmp.Or(forge.LinkFrom(outcome.ServerLines), forge.Locate(forge.Clues{BaseURL: config.RemoteURL(to.Remote)}).Link(old.Branch, branch))
	if w.reporter.Report.Pushed && link != "" {
		w.reporter.Note(report.Noticef("open a pull request at %s", phrase.Show(link)))
	} else if len(w.reporter.Report.Commits)+len(w.reporter.Report.Held) == 0 && !w.reporter.Report.Pushed && !w.reporter.Report.NeedsPerson {
		w.reporter.Note(report.Noticef("no work was waiting, so nothing was pushed; later turns will land on %s", phrase.Show(branch)))
	}
	return err
}

func (w *lockedSite) proposer() *propose.Proposer {
	return &propose.Proposer{Tree: w.locked, Planner: w.planner(), Fetcher: w.fetcher(), Tracker: w.tracker(), Reporter: w.reporter, Branches: w.branches()}
}
