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
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

func (w *worktree) landed(ctx context.Context, o *outgoing, push protect.Push) error {
	pushed, ids := o.commits[0].ID, git.IDs(o.commits)
	// git updates the tracking ref only if a fetch refspec maps the branch, which in a single-branch clone none does.
	if seen, err := w.repo.Resolve(ctx, o.to.Tracking); err == nil && seen == o.theirs && seen != pushed {
		_ = w.repo.SwapRef(ctx, o.to.Tracking, seen, pushed, "push")
	}
	w.report.Pushed, w.report.PushFailure = true, ""
	earlier := len(ids)
	for i := range w.made {
		if slices.Contains(ids, w.made[i].id) {
			w.made[i].pushedTo, earlier = o.to.String(), earlier-1
		}
	}
	listeners := claims.Listeners(o.ledger, o.turns())
	if earlier > 0 {
		w.tell(Success, listeners, "", "pushed %s to %s", phrase.Count(earlier, "commit"), phrase.Show(o.to.String()))
	}
	w.pullRequestLink = forge.LinkFrom(push.Remote)
	err := w.recordLanded(ctx, o, ids)
	if protect.Bypassed(push) {
		why := fmt.Sprintf("%s rejects direct pushes to %s (the last one landed only by bypassing its rules)", phrase.Show(o.to.Remote), phrase.Show(o.branch))
		w.tell(Notice, listeners, "bypassed "+o.branch, "%s took the push to %s only by bypassing its rules, so later turns' work will be held\nhint: %s",
			phrase.Show(o.to.Remote), phrase.Show(o.branch), w.hints().For("propose BRANCH"))
		err = errors.Join(err, w.closeBranch(ctx, o, why))
	}
	return err
}

// recordLanded gives the branch an upstream first, so that a crash in between is mended by doing both again.
func (w *worktree) recordLanded(ctx context.Context, o *outgoing, ids []git.ID) error {
	config, err := w.gitConfig(ctx)
	if err == nil && config.Get("branch."+o.branch+".merge") == "" {
		w.config = nil
		err = w.repo.SetUpstream(ctx, o.branch, o.to)
	}
	return errors.Join(err, w.update(ctx, func(l *ledger.Ledger) {
		delete(l.Deleted, o.to.Tracking)
		l.FetchProblem = ""
		for _, commit := range l.Commits {
			commit.Pushed = commit.Pushed || commit.Branch == o.branch && slices.Contains(ids, commit.ID)
		}
	}))
}
