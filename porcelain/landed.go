package porcelain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

func (w *site) landed(ctx context.Context, o *outgoing, push protect.Push) error {
	pushed, ids := o.commits[0].ID, git.IDs(o.commits)
	// git updates the tracking ref only if a fetch refspec maps the branch, which in a single-branch clone none does.
	if seen, err := w.tree.Repo.Resolve(ctx, o.to.Tracking); err == nil && seen == o.theirs && seen != pushed {
		_ = w.tree.Repo.SwapRef(ctx, o.to.Tracking, seen, pushed, "push")
	}
	listeners := claims.Listeners(o.ledger, o.turns())
	w.reporter.Pushed(ids, o.to.String(), listeners)
	w.pullRequestLink = forge.LinkFrom(push.Remote)
	err := w.recordLanded(ctx, o, ids)
	if protect.Bypassed(push) {
		why := fmt.Sprintf("%s rejects direct pushes to %s (the last one landed only by bypassing its rules)", phrase.Show(o.to.Remote), phrase.Show(o.branch))
		w.reporter.Tell(listeners, report.Noticef("%s took the push to %s only by bypassing its rules, so later turns' work will be held", phrase.Show(o.to.Remote), phrase.Show(o.branch)).
			Hint(w.reporter.Hints.For("propose BRANCH")).Once("bypassed "+o.branch))
		err = errors.Join(err, w.branches.Close(ctx, o.branch, why, claims.Listeners(o.ledger, o.turns())))
	}
	return err
}

// recordLanded gives the branch an upstream first, so that a crash in between is mended by doing both again.
func (w *site) recordLanded(ctx context.Context, o *outgoing, ids []git.ID) error {
	config, err := w.tree.Config(ctx)
	if err == nil && config.Get("branch."+o.branch+".merge") == "" {
		w.tree.Forget()
		err = w.tree.Repo.SetUpstream(ctx, o.branch, o.to)
	}
	return errors.Join(err, w.tree.Update(ctx, func(l *ledger.Ledger) {
		delete(l.Deleted, o.to.Tracking)
		l.FetchProblem = ""
		for _, commit := range l.Commits {
			commit.Pushed = commit.Pushed || commit.Branch == o.branch && slices.Contains(ids, commit.ID)
		}
	}))
}
