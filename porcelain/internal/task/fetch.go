package task

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Patience says whether a forge may be asked about a branch that is still on the remote.
type Patience bool

// A slow forge must not hold up a push.
const (
	AskForge  Patience = true
	PushWaits Patience = false
)

// Refresh is a turn's fetch in the pr flow. It reports a failure itself, and returns
// whether the remote answered, and whether the files may have to move.
func (w *Watcher) Refresh(ctx context.Context) (answered, news bool, err error) {
	c, err := w.Current(ctx)
	if err != nil {
		return false, false, err
	}
	var failure error
	switch {
	case c.IsTask:
		if failure = w.Look(ctx, AskForge); failure == nil {
			w.Reporter.Failed("compare the task with its target", w.tellConflict(context.WithoutCancel(ctx)))
		}
	case c.IsParked:
		_, failure = w.FetchBase(ctx, c.Base)
	default:
		return w.Fetcher.Refresh(ctx)
	}
	if failure == nil {
		return true, true, w.Tree.Store.MarkReached()
	}
	problem := report.Problemf("could not fetch, so the files may be out of date: %s", phrase.ErrorText(failure)).
		Hint("the next turn tries again; to see more, run: " + w.Reporter.Hints.Command("doctor"))
	w.Reporter.Note(problem.Once("fetch " + c.Head.Branch))
	return false, false, w.Tree.Update(context.WithoutCancel(ctx), func(l *ledger.Ledger) { l.FetchProblem = problem.Text() })
}

// Look fetches the current task's branch and its base, side by side, and records whether the task is over.
func (w *Watcher) Look(ctx context.Context, patience Patience) error {
	// What was pushed is recorded first, since the fetch may find the branch rewritten.
	c, _, err := w.RecordPushed(ctx)
	if err != nil || !c.IsTask {
		return err
	}
	if _, err := w.Tree.Config(ctx); err != nil { // Both fetches find it cached.
		return err
	}
	var tip pull.Tip
	base := c.Base
	err = parallel.Do(
		func() (err error) { tip, err = w.Fetcher.FetchFollowed(ctx, c.Head.Branch); return err },
		func() (err error) {
			if base, err = w.FetchBase(ctx, c.Base); errors.Is(err, git.ErrNoRemoteBranch) {
				return nil // The task's branch is the remote's first.
			}
			return err
		},
	)
	if err != nil {
		return err
	}
	return w.judge(ctx, base, tip.Gone, patience)
}
