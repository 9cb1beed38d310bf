package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

// SyncBase fast-forwards the local default branch of the caller's repository.
func (e *Engine) SyncBase(ctx context.Context, c Caller) (Result, error) {
	j, w, err := e.begin(c)
	if err == nil {
		err = j.session.Introduce(ctx)
	}
	if err == nil {
		err = syncBase(ctx, w)
	}
	if err != nil {
		return Result{}, err
	}
	j.worktrees = j.worktrees[:1]
	return j.result(ctx), nil
}

func syncBase(ctx context.Context, w *worktreeJob) error {
	unlock, err := w.tree.Store.LockPull(ctx)
	if err != nil {
		return unlessLocked(err)
	}
	defer unlock()
	config, err := w.tree.Config(ctx)
	if err != nil {
		return err
	}
	remote := task.BaseRemote(config, w.opts.BaseRemote)
	if config.RemoteURL(remote) == "" {
		if w.opts.BaseRemote != "" {
			w.reporter.Note(report.Problemf("GIT_HOOK_BASE_REMOTE names %s, which is no remote here", phrase.Quote(remote)).
				Hint(w.reporter.Hints.Shell("git remote -v")).Once("base remote"))
		}
		return nil
	}
	base, theirs, err := w.fetcher().FetchBase(ctx, config, remote, w.opts.BaseBranch)
	if err != nil {
		w.reporter.Note(report.Problemf("could not fetch the default branch from %s: %s", phrase.Quote(remote), phrase.ErrorText(err)).
			Hint(w.reporter.Hints.Again(err, "", "sync-base")).Once("fetch base"))
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	ours, err := w.tree.Repo.Resolve(ctx, git.BranchRef(base.Branch))
	if err != nil || ours == "" || theirs == "" {
		return err
	}
	ahead, behind, err := w.tree.Repo.AheadBehind(ctx, ours, theirs)
	if err != nil || behind == 0 {
		return err
	}
	obstacle := "it has diverged, with " + phrase.Count(ahead, "commit") + " of its own"
	if ahead == 0 {
		if obstacle, err = advanceBase(ctx, w, base.Branch, theirs); err != nil {
			return err
		}
	}
	if obstacle != "" {
		w.reporter.Note(report.Problemf("%s is %s behind %s, and was left alone: %s", phrase.Quote(base.Branch), phrase.Count(behind, "commit"), phrase.Quote(base.String()), obstacle).
			Hint("branch from " + phrase.Quote(base.String()) + ", or mend that and run: " + w.reporter.Hints.Command("sync-base")).
			Once("behind " + string(theirs)))
		return nil
	}
	w.reporter.Note(report.Noticef("pulled %s from %s; %s is now at %s", phrase.Count(behind, "commit"), phrase.Quote(base.String()), phrase.Quote(base.Branch), theirs.Short()))
	return nil
}

// advanceBase moves a branch with its files where it is checked out: moving the
// ref alone would leave the reverse of the incoming commits staged there.
func advanceBase(ctx context.Context, w *worktreeJob, branch string, to git.ID) (obstacle string, err error) {
	top, err := w.tree.Repo.WorktreeOf(ctx, branch)
	if err != nil {
		return "", err
	}
	if top == "" {
		if err := w.tree.Repo.FastForwardElsewhere(ctx, branch, to); err != nil {
			return phrase.ErrorText(err), nil
		}
		return "", nil
	}
	resolved := filters.StoredPath(top)
	holder := w.job.enabledAt(resolved)
	if holder == nil || holder.tree.Repo.Top != resolved {
		return "it is checked out in " + phrase.Quote(top) + ", which is not enabled", nil
	}
	obstacle = "a turn is being published there"
	err = holder.withRepoLock(ctx, false, func(holder *lockedJob) error {
		puller := holder.puller()
		puller.EvenIfDirty = false
		_, obstacle, err = puller.FastForward(ctx, to)
		return err
	})
	return obstacle, unlessLocked(err)
}
