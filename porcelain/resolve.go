package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/resolve"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/restore"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Resolve moves the branch to the remote's tip, and puts the unpushed turns' changes and everyone's uncommitted
// ones back on top. Where a task's own branch has nothing new, it merges the task's target. It publishes
// the turns' work, unless that has got conflict markers.
func (e *Engine) Resolve(ctx context.Context, c Caller) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error {
		resolved := false
		err := w.withRepoLock(ctx, true, func(w *lockedJob) error {
			planned, possible, err := w.resolver().Plan(ctx)
			if err != nil || planned == nil {
				resolved = possible
				return err
			}
			forget := w.recordResolve(ctx, planned.Intent)
			if resolved, err = w.resolver().Apply(ctx, planned); err == nil && !resolved {
				forget()
			}
			return err
		})
		if resolved && w.opts.Commit {
			err = w.publish(ctx, publishing{})
		}
		return err
	})
}

func (w *lockedJob) resolver() *resolve.Resolver {
	return &resolve.Resolver{Tree: w.locked, Planner: w.planner(), Fetcher: w.fetcher(), Mover: w.mover(), Tracker: w.tracker(), Reporter: w.reporter, Tasks: w.tasks(), MergesTargets: w.opts.Flow == PRFlow}
}

// recordResolve lets restore put back the files, the index, the branch and the commits.
func (w *lockedJob) recordResolve(ctx context.Context, intent *ledger.ResolveIntent) (forget func()) {
	planned := restore.Planned{
		As: w.session.ForLedger(session.NewTurn()), Subject: "resolve", Head: git.Head{Branch: intent.Move.Branch, Commit: intent.Move.From}, To: intent.Move.To,
		Files: map[string]git.Entry{}, Index: ledger.ByPath[[2]git.Entry]{}, Claimed: append(intent.Claims.Paths(), lists.As[string](intent.Released)...),
	}
	for path, step := range intent.Files {
		planned.Files[path] = step.To
	}
	for path, step := range intent.Index {
		planned.Index[path] = [2]git.Entry{step.From, step.To}
	}
	forget, err := w.restorer().RecordMove(ctx, planned)
	w.recorder.Failed(err)
	return forget
}
