package porcelain

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

var errCommitsOff = phrase.Problemf("GIT_HOOK_COMMIT is off, so nothing is committed or pushed").Hint("run it with GIT_HOOK_COMMIT=on")

// ProposeOptions say what Propose makes.
type ProposeOptions struct {
	// Branch is the new branch. If it is empty, Options.Branch and the work's subject name it.
	Branch string
	// PullRequest also opens one, as the pr flow does in any case.
	PullRequest bool
}

// Propose moves the work that a protected branch refused to a new branch, and pushes that.
func (e *Engine) Propose(ctx context.Context, c Caller, opts ProposeOptions) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if !w.opts.Commit {
		return Result{}, errCommitsOff
	}
	var outcome push.Outcome
	started := false
	err = w.withRepoLock(ctx, true, func(w *lockedJob) error {
		confirmed, err := w.planner().Refused(ctx)
		if err != nil {
			return err
		}
		if started, err = w.switchToProposal(ctx, opts); err == nil && started {
			outcome, err = w.commitAndPush(ctx, publishing{confirmed: confirmed})
		}
		return err
	})
	if err == nil && started {
		err = w.tasks().OpenRequest(ctx, task.Asking{ServerLines: outcome.ServerLines, ByHand: true})
	}
	if err != nil {
		return Result{}, err
	}
	if done := w.reporter.Report; len(done.Commits)+len(done.Held) == 0 && !done.Pushed && !done.NeedsPerson {
		w.reporter.Note(report.Noticef("no work was waiting, so nothing was pushed; later turns will land on the new branch"))
	}
	return j.result(ctx), nil
}

func (w *lockedJob) switchToProposal(ctx context.Context, opts ProposeOptions) (started bool, err error) {
	proposer := w.proposer()
	proposer.WithRequest = proposer.WithRequest || opts.PullRequest
	if err := proposer.Ready(ctx, opts.command()); err != nil {
		return false, err
	}
	w.tasks().Reconsider(ctx)
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return false, err
	}
	var subject string
	if queued := claims.Queued(l); len(queued) > 0 {
		paths := slices.DeleteFunc(l.Claims.Paths(), func(path string) bool { return claims.CommittingTurn(l, l.Claims[path]) != queued[0] })
		if subject, err = w.composer().SubjectOf(ctx, queued[0], paths); err != nil {
			return false, err
		}
	}
	return proposer.AtHead(ctx, opts.Branch, subject)
}

func (opts ProposeOptions) command() string {
	words := []string{"propose"}
	if opts.PullRequest {
		words = append(words, "--pr")
	}
	if opts.Branch != "" {
		words = append(words, phrase.ShellWord(opts.Branch))
	}
	return strings.Join(words, " ")
}

// Next leaves a task's branch for a fresh base, and takes only the uncommitted work along.
func (e *Engine) Next(ctx context.Context, c Caller) (Result, error) {
	return e.leaveTask(ctx, c, func(w *lockedJob) error { return w.proposer().Next(ctx) })
}
