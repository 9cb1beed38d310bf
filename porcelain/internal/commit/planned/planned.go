// Package planned makes a commit whose content is settled, checks it against that plan, and keeps it or takes it back.
package planned

import (
	"context"
	"errors"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Runner runs `git commit` in one worktree.
type Runner struct {
	Tree     *worktree.Locked
	Screener *screen.Screener
	Reporter *report.Reporter
	Timeout  time.Duration
	Signoff  bool
}

// Result is how an attempt at a commit ended. With no field set, there was nothing to commit.
type Result struct {
	// Made is the commit, if one was made and kept.
	Made git.Commit
	// Stale is true if the plan was out of date, and a new one may succeed.
	Stale bool
	// Failure is why the commit was not made, or not kept.
	Failure *hold.Hold
	// Restaged is true if a hook made the plan Stale, by staging lines that were left out.
	Restaged bool
	// MessageRefused is true if a commit-msg hook caused the Failure.
	MessageRefused bool
}

// FellThrough reports whether there was something to commit, and it is still uncommitted.
func (r Result) FellThrough() bool { return r.Stale || r.Failure != nil }

// Commit runs `git commit` on a private index, and concludes as recovery would after a crash.
// If the private index may take the real one's place afterwards, replaceable is the real one, and otherwise nil.
func (r *Runner) Commit(ctx context.Context, private *git.Repo, intent *ledger.CommitIntent, replaceable *index.Index) (Result, error) {
	config, err := r.Tree.Config(ctx)
	if err != nil {
		return Result{}, err
	}
	intent.Action = "hermes-git " + session.NewName()
	if r.Tree.Repo.MayRunPreCommit(config) {
		intent.Snapshot = session.NewName()
		if err := r.Tree.Intend(ctx, ledger.Intent{}); err != nil { // Keeps the snapshot from being swept.
			return Result{}, err
		}
		if err := r.Tree.SaveSnapshot(ctx, intent.Snapshot, func(*ledger.Snapshot) error { return nil }); err != nil {
			return Result{}, errors.Join(err, r.Tree.ClearIntent(ctx))
		}
	}
	if err := r.Tree.Intend(ctx, ledger.Intent{Commit: intent}); err != nil {
		return Result{}, err
	}
	limited, end := r.Reporter.Step(ctx, r.Timeout, "committing")
	defer end()
	failure := private.Commit(limited, config, intent.Message, intent.Action, r.Signoff)

	ctx = context.WithoutCancel(ctx)
	result, err := r.conclude(ctx, intent, commitRun{failure == nil, replaceable})
	if !errors.Is(err, errNotMade) {
		return result, err
	}
	if head, err := r.Tree.Repo.Head(ctx); err != nil || head != intent.Head || git.IsLocked(failure) || failure == nil {
		return Result{Stale: true}, err
	}
	r.Reporter.LogOutput(failure)
	return Result{Failure: hold.New(hold.CommitFailed, phrase.ErrorText(failure)), MessageRefused: git.RefusedMessage(failure)}, nil
}
