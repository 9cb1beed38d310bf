package porcelain

import (
	"cmp"
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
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
	if busy, err := w.tree.Obstacle(ctx, old); err != nil {
		return err
	} else if busy != nil && busy.Reason == hold.Busy {
		return phrase.Problemf("cannot switch branches: %s", busy.Detail).Hint("once that is over, run: " + w.reporter.Hints.For("propose "+phrase.ShellWord(branch)))
	}
	to, pushes, err := w.planner().Target(ctx, branch)
	if err != nil {
		return err
	}
	if err := w.checkNewBranch(ctx, branch, to, pushes); err != nil {
		return err
	}
	if err := w.handOver(ctx, old, branch); err != nil {
		return err
	}
	w.reporter.Note(report.Noticef("switched to the new branch %s", phrase.Show(branch)))
	outcome, err := w.commitAndPush(ctx, publishing{})
	if err != nil {
		return err
	}
	config, err := w.tree.Config(ctx)
	link := cmp.Or(forge.LinkFrom(outcome.ServerLines), forge.CompareLink(config.RemoteURL(to.Remote), old.Branch, branch))
	if w.reporter.Report.Pushed && link != "" {
		w.reporter.Note(report.Noticef("open a pull request at %s", phrase.Show(link)))
	} else if len(w.reporter.Report.Commits)+len(w.reporter.Report.Held) == 0 && !w.reporter.Report.Pushed && !w.reporter.Report.NeedsPerson {
		w.reporter.Note(report.Noticef("no work was waiting, so nothing was pushed; later turns will land on %s", phrase.Show(branch)))
	}
	return err
}

func (w *site) checkNewBranch(ctx context.Context, branch string, to git.RemoteBranch, pushes bool) error {
	refuse := func(what string) error {
		return phrase.Problemf("%s", what).Hint("choose another name for hermes-git propose")
	}
	if valid, err := w.tree.Repo.ValidBranchName(ctx, branch); err != nil {
		return err
	} else if !valid {
		return refuse(phrase.Show(branch) + " is not a valid branch name")
	}
	if filters.MatchBranch(w.opts.Protected, branch) {
		return refuse(phrase.Show(branch) + " matches GIT_HOOK_PROTECTED")
	}
	if local, err := w.tree.Repo.Resolve(ctx, git.BranchRef(branch)); err != nil {
		return err
	} else if local != "" {
		return refuse("the branch " + phrase.Show(branch) + " already exists")
	}
	if !pushes {
		return nil
	}
	// Someone else's branch must not get our commits. If the remote is out of reach, the last fetch has to do.
	_, _ = w.fetcher().FetchTip(ctx, to)
	if theirs, err := w.tree.Repo.Resolve(ctx, to.Tracking); err != nil || theirs == "" {
		return err
	}
	return refuse("the branch " + phrase.Show(to.String()) + " already exists")
}

// handOver switches to the new branch with the old one's work and unpushed commits.
func (w *lockedSite) handOver(ctx context.Context, old git.Head, branch string) error {
	to, _, err := w.planner().Target(ctx, old.Branch)
	if err == nil && old.Branch != "" {
		_, err = w.pusher().Reconcile(ctx, old.Branch, to, push.Request{})
	}
	if err != nil {
		return err
	}
	// A failing post-checkout hook fails the command, but not the switch.
	failure := w.tree.Repo.SwitchToNewBranch(ctx, branch)
	if head, err := w.tree.Repo.Head(ctx); err != nil || head.Branch != branch {
		return errors.Join(failure, err)
	}
	l, err := w.tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		for _, claim := range l.Claims {
			if claim.Head.Branch == old.Branch {
				claim.Head.Branch = branch
			}
		}
		for _, commit := range l.Unpushed() {
			if commit.Branch == old.Branch {
				commit.Branch = branch
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.pusher().GiveUp(ctx, l, old, branch)
}
