package porcelain

import (
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Undo takes back HEAD, if it is an own commit: with a soft reset, or once it is pushed with a revert.
func (e *Engine) Undo(ctx context.Context, c Caller) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if err := w.withRepoLock(ctx, true, func(w *lockedSite) error { return w.undo(ctx) }); err != nil {
		return Result{}, err
	}
	return j.result(ctx), nil
}

func (w *lockedSite) undo(ctx context.Context) error {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	if head.Commit == "" {
		w.reporter.Note(report.Problemf("there is no commit to undo"))
		return nil
	}
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	record := l.Commit(head.Commit, head.Branch)
	pushed, err := w.isPushed(ctx, head, record)
	if err != nil {
		return err
	}
	instead := "git reset --soft HEAD^"
	if pushed {
		instead = "git revert HEAD"
	}
	busy, err := w.tree.Obstacle(ctx, head)
	switch {
	case err != nil:
		return err
	case record == nil || !record.Own:
		w.reporter.Note(report.Problemf("%s is not a commit that hermes-git made, so it was left alone", head.Commit.Short()).
			Hint(w.reporter.Hints.Shell(instead)))
		return nil
	case busy != nil:
		w.reporter.Note(report.Problemf("nothing was undone: %s", busy.Detail).Hint("once that is over, run: " + w.reporter.Hints.Shell(instead)))
		return nil
	case pushed:
		return w.revert(ctx, head.Commit)
	}
	if err := w.tree.Repo.SwapRef(ctx, git.BranchRef(head.Branch), head.Commit, record.Parent, "undo"); err != nil {
		return err
	}
	w.reporter.Note(report.Noticef("took back %s; its changes are staged, and will not be committed again by themselves", head.Commit.Short()))
	return w.tree.Update(ctx, func(l *ledger.Ledger) {
		l.Forget(head.Branch, head.Commit)
		claims.ForgetSolvedProblem(l)
	})
}

func (w *site) isPushed(ctx context.Context, head git.Head, record *ledger.Commit) (bool, error) {
	if record != nil && record.Pushed {
		return true, nil
	}
	// A push that timed out may have landed.
	if to, pushes, err := w.planner().Target(ctx, head.Branch); err == nil && pushes && record != nil && !record.Local {
		_, _ = w.fetcher().FetchTip(ctx, to)
	}
	unpushed, err := w.tree.Repo.Log(ctx, git.Range{From: []git.ID{head.Commit}, NotOnRemotes: "*", Limit: 1})
	return len(unpushed) == 0, err
}

// revert restores the files itself, since `git revert` refuses while anything else is staged.
func (w *lockedSite) revert(ctx context.Context, id git.ID) error {
	if !w.opts.Commit {
		return errCommitsOff
	}
	commits, logErr := w.tree.Repo.Log(ctx, git.Range{From: []git.ID{id}, Limit: 1})
	status, statusErr := w.tree.Repo.Status(ctx)
	if err := errors.Join(logErr, statusErr); err != nil {
		return err
	}
	commit := commits[0]
	reverse, err := w.tree.Between(ctx, id, commit.Parent())
	if err != nil {
		return err
	}
	if paths := w.tree.InTheWay(reverse, status); len(paths) > 0 {
		w.reporter.Note(report.Problemf("%s is pushed, and reverting it would overwrite the uncommitted %s", id.Short(), phrase.List(paths)).
			Hint("commit or stash that, then run: " + w.reporter.Hints.Shell("git revert "+id.Short())))
		return nil
	}
	if err := w.tree.Repo.SwitchFiles(ctx, id, commit.Parent()); err != nil {
		return err
	}
	w.reporter.Note(report.Noticef("%s is pushed, so a new commit reverts it", id.Short()))
	message := fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.", commit.Subject(), id)
	p, err := w.claimWhole(ctx, reverse.Paths(), CommitOptions{Message: message})
	if err != nil {
		return err
	}
	_, err = w.commitAndPush(ctx, p)
	return err
}
