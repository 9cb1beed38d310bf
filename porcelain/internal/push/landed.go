package push

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

func (p *Pusher) landed(ctx context.Context, o *Outgoing, push protect.Push, partly bool) error {
	pushed, ids := o.Commits[0].ID, git.IDs(o.Commits)
	// git updates the tracking ref only if a fetch refspec maps the branch, which in a single-branch clone, or for a URL, none does.
	if seen, err := p.Tree.Repo.Resolve(ctx, o.To.Tracking); err == nil && seen == o.theirs && seen != pushed {
		_ = p.Tree.Repo.SwapRef(ctx, o.To.Tracking, seen, pushed, "push")
	}
	onlyMirrored := partly && !p.fetchURLHas(ctx, o)
	listeners := o.listeners()
	p.Reporter.Pushed(ids, o.To.String(), listeners)
	err := p.recordLanded(ctx, o, ids, onlyMirrored)
	if protect.Bypassed(push) {
		p.reportReplays(o.To)
		p.Reporter.TellCommits()
		why := fmt.Sprintf("%s rejects direct pushes to %s (the last one landed only by bypassing its rules)", phrase.Quote(o.To.Label()), phrase.Quote(o.branch))
		p.Reporter.Tell(listeners, report.Noticef("%s took the push to %s only by bypassing its rules, so later turns' work will be held", phrase.Quote(o.To.Label()), phrase.Quote(o.branch)).
			Hint(p.Reporter.Hints.Command("propose")).Once("bypassed "+o.branch))
		err = errors.Join(err, p.Branches.Close(ctx, o.branch, why, o.listeners()))
	}
	return err
}

// fetchURLHas asks whether the push reached the URL that is fetched from. git moves the tracking
// ref for any URL, and the next fetch would then take the commit for one that was removed.
func (p *Pusher) fetchURLHas(ctx context.Context, o *Outgoing) bool {
	pushed := o.Commits[0].ID
	tip, err := p.Fetcher.FetchTip(ctx, o.To)
	if err != nil {
		_ = p.Tree.Repo.SwapRef(ctx, o.To.Tracking, pushed, o.theirs, "push")
	}
	return tip == pushed
}

// recordLanded gives the branch an upstream first, so that a crash in between is mended by doing both again.
func (p *Pusher) recordLanded(ctx context.Context, o *Outgoing, ids []git.ID, onlyMirrored bool) error {
	config, err := p.Tree.Config(ctx)
	if err == nil && config.Get("branch."+o.branch+".merge") == "" {
		p.Tree.Forget()
		// The commits have landed all the same, and the next push tries this again.
		if err := p.Tree.Repo.SetUpstream(ctx, o.branch, o.To); err != nil {
			p.Reporter.Log("could not set the branch's upstream: " + phrase.ErrorText(err))
		}
	}
	return errors.Join(err, p.Tree.Update(ctx, func(l *ledger.Ledger) {
		delete(l.Deleted, o.To.Tracking)
		l.FetchProblem = ""
		for _, commit := range l.Commits {
			if commit.Branch == o.branch && slices.Contains(ids, commit.ID) {
				commit.Pushed, commit.To, commit.OnlyMirrored = true, o.To.Tracking, onlyMirrored
			}
		}
	}))
}
