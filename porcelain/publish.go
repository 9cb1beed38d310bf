package porcelain

import (
	"context"
	"errors"
	"sync"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// publishing is how far a publish goes.
type publishing struct {
	// only limits the commit to one turn's work.
	only   ledger.TurnID
	noPush bool
	// turnEnd leaves out the held work that is not worth another try.
	turnEnd bool
	// confirmed are a person's commits that go along.
	confirmed map[git.ID]bool
}

// publish is publishAlone, with the submodules that this worktree waits for and the parents that wait for it.
// A turn's end goes through its worktrees in that order anyway.
func (w *worktreeJob) publish(ctx context.Context, p publishing) (err error) {
	if p.turnEnd || w.tree.Store.IsDryRun() {
		return w.publishAlone(ctx, p)
	}
	if p.only == "" {
		for _, submodule := range w.claimedSubmodules(ctx) {
			err = errors.Join(err, submodule.publishAlone(ctx, p))
		}
	}
	return errors.Join(err, w.publishAlone(ctx, p), publishParents(ctx, w, p))
}

// publishAlone commits every finished turn's work, oldest first, and pushes.
func (w *worktreeJob) publishAlone(ctx context.Context, p publishing) error {
	if !w.opts.Commit {
		w.reporter.Note(report.Noticef("nothing was committed or pushed, since GIT_HOOK_COMMIT is off"))
		return nil
	}
	if unreadable := w.opts.Unreadable; unreadable != nil {
		w.reporter.Note(report.Problemf("nothing is published while a limit cannot be read: %s", phrase.OneLine(unreadable.Error())).
			Hint("a person must correct that, then run: " + w.reporter.Hints.Command("flush")).Once(unreadable.Error()))
		return nil
	}
	defer w.joinPublishers(ctx)()
	var outcome push.Outcome
	err := w.withRepoLock(ctx, true, func(w *lockedJob) (err error) {
		outcome, err = w.commitAndPush(ctx, p)
		return err
	})
	return errors.Join(err, w.openRequest(ctx, p, outcome))
}

func (w *lockedJob) commitAndPush(ctx context.Context, p publishing) (push.Outcome, error) {
	defer w.reporter.TellCommits()
	resumeErr := errors.Join(w.tracker().CatchUp(ctx), w.resolver().HoldUnsettled(ctx), w.wholeTurns().SeeEnough(ctx))
	if w.overrides.wholeTurns {
		resumeErr = errors.Join(resumeErr, w.wholeTurns().Waive(ctx))
	}
	needsBranch, err := flowOf(w.opts).needsBranch(ctx, w)
	if err != nil {
		return push.Outcome{}, err
	}
	made, commitErr := w.commitQueue(ctx, commit.Reach{Only: p.only, TurnEnd: p.turnEnd}, needsBranch)
	if w.tree.Store.IsDryRun() {
		return push.Outcome{}, errors.Join(resumeErr, commitErr)
	}
	w.releaseHook()
	request := push.Request{KeepLocal: p.noPush, MayReplay: w.opts.Replay, JustMade: made, Confirmed: p.confirmed}
	if made.ID != "" {
		defer w.startMaintenance(ctx)()
	}
	outcome, pushErr := w.pushChecked(ctx, request, func(r push.Request) (push.Outcome, error) { return flowOf(w.opts).push(ctx, w, r) })
	return outcome, errors.Join(resumeErr, commitErr, pushErr, w.wholeTurns().RememberHeld(ctx), w.tree.Update(ctx, w.tree.Store.Sweep))
}

// commitQueue starts a task's branch on the way, if the first commit needs one.
func (w *lockedJob) commitQueue(ctx context.Context, reach commit.Reach, needsBranch bool) (git.Commit, error) {
	committer := w.committer()
	committer.NeedsBranch = needsBranch
	made, subject, queueErr := committer.Queue(ctx, reach)
	if subject == "" {
		return made, queueErr
	}
	obstacle, startErr := w.proposer().Start(ctx, subject)
	if startErr != nil {
		obstacle = hold.New(hold.CommitFailed, phrase.ErrorText(startErr))
	}
	committer.Branched(obstacle)
	made, _, err := committer.Queue(ctx, reach)
	return made, errors.Join(queueErr, startErr, err)
}

// startMaintenance makes up for the maintenance that a commit from a private index must not start. Like that, it runs beside the push.
func (w *worktreeJob) startMaintenance(ctx context.Context) (wait func()) {
	var running sync.WaitGroup
	config, err := w.tree.Config(ctx)
	if repo := w.tree.Repo; err == nil {
		running.Go(func() { err = repo.Maintain(ctx, config) })
	}
	return func() {
		if running.Wait(); err != nil {
			w.reporter.Log("git's maintenance failed: " + phrase.ErrorText(err))
		}
	}
}

// due reports, without starting git, whether a publish could get any further than the last.
func (w *worktreeJob) due(ctx context.Context) bool {
	l, err := w.tree.Store.Read(ctx)
	if err != nil || !w.opts.Commit {
		return false
	}
	if interrupted := l.Intent != nil || l.HalfPull != nil || len(claims.Unread(l)) > 0; interrupted || !w.paused() && w.check().LetsAnyThrough(l) {
		return true
	}
	if w.opts.Push && w.tasks().RequestOwed(ctx, l) && !w.paused() {
		return true
	}
	if len(l.Claims) == 0 {
		return false
	}
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return true
	}
	untried, retries := claims.Due(l, head, w.opts.Flow == DirectFlow && w.branches().WhyClosed(head.Branch) != "")
	return len(untried) > 0 || len(retries) > 0 && !w.paused()
}

// releaseHook lets the hook that waits for this turn end go, if turn ends are left to the background.
func (w *worktreeJob) releaseHook() {
	if w.opts.Background && w.opts.Committed != nil {
		w.opts.Committed()
	}
}

// joinPublishers has the session's end wait for this turn end. If an earlier
// one is still at work, it may be pushing, so the hook does not wait behind it.
func (w *worktreeJob) joinPublishers(ctx context.Context) (leave func()) {
	if !w.opts.Background || w.opts.Committed == nil {
		return func() {}
	}
	leave, err := w.tree.Store.JoinPublishers(ctx)
	w.reporter.Failed("make the session's end wait for the push", err)
	if unlock, err := w.tree.Store.LockRepository(ctx, false); err == nil {
		unlock()
	} else {
		w.releaseHook()
	}
	return leave
}

// awaitPublishers keeps a host that may take its container with it from leaving in the middle of a push.
func (j *job) awaitPublishers(ctx context.Context) {
	for _, w := range j.visited() {
		if w.opts.Background {
			w.tree.Store.AwaitPublishers(ctx)
		}
	}
}
