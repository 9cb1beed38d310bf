package porcelain

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// claimWhole queues files as they are, and returns what publishes only those.
func claimWhole(ctx context.Context, w *worktreeJob, paths []string, opts CommitOptions) (publishing, error) {
	if !w.opts.Commit {
		return publishing{}, nil
	}
	if !opts.DryRun {
		if err := errors.Join(w.session.Introduce(ctx), w.state.AddWorktree(w.tree.Repo.Top)); err != nil {
			return publishing{}, err
		}
	}
	turn, err := w.tracker().ClaimWhole(ctx, paths, opts.Message, len(opts.Paths) > 0)
	return publishing{only: turn, noPush: opts.NoPush}, err
}

// decideOnNamed lets an agent name files that have only its own lines. For any others, a person must have answered.
func decideOnNamed(ctx context.Context, w *worktreeJob, agent *callingAgent, paths []string, all bool) (areOwn bool, err error) {
	d := Decision{Command: "commit-turn --all", Effect: "publish every changed file whole, with everyone's lines: " + phrase.List(paths)}
	if !all {
		beyond, err := w.tracker().BeyondOwn(ctx, agent.Listener(), paths)
		if err != nil {
			return false, err
		}
		if destructive, err := hasDestructiveWork(ctx, w, paths); err != nil || !destructive && len(beyond) == 0 {
			return true, err
		} else if destructive {
			beyond = paths
		}
		d = Decision{Command: "commit-turn " + phrase.PathArguments(paths), Effect: "publish " + phrase.List(beyond) + " whole, whoever wrote it and whatever has held it"}
	}
	return false, w.decideOn(ctx, agent, d, paths)
}

// hasDestructiveWork also knows of a turn that is still open, and whose files have no hold yet.
func hasDestructiveWork(ctx context.Context, w *worktreeJob, paths []string) (bool, error) {
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return false, err
	}
	var turns []ledger.TurnID
	for _, path := range paths {
		if claim := l.Claims[path]; claim != nil {
			turns = lists.AppendNew(turns, claims.OwnerIDs(claim)...)
		}
	}
	return w.wholeTurns().Destructive(ctx, l, turns) != nil, nil
}

// commitOwn publishes some files of an agent's session. Their lines are checked as at a turn's end.
func commitOwn(ctx context.Context, w *worktreeJob, agent *callingAgent, paths []string, opts CommitOptions) error {
	if !w.opts.Commit {
		return w.publish(ctx, publishing{})
	}
	w.session.Session, w.session.Sessionless = agent.Session, false
	turn, err := w.tracker().FinishOwn(ctx, paths, opts.Message)
	if err != nil {
		return err
	}
	return w.publish(ctx, publishing{only: turn, noPush: opts.NoPush})
}
