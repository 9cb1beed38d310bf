package porcelain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// changedUnder lists the files that the names stand for, or all changed ones if there
// are no names. Files that exist need no git, so they are queued before any can be killed.
func (w *worktreeJob) changedUnder(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		names = []string{w.tree.Repo.Top}
	}
	changed := sync.OnceValues(func() (git.Status, error) { return w.tree.Repo.Status(ctx) })
	chosen := ledger.ByPath[bool]{}
	for _, name := range names {
		path, err := w.namedPath(ctx, name)
		if err != nil {
			return nil, err
		}
		info, missing := os.Lstat(w.tree.File(path))
		if missing == nil && !info.IsDir() {
			chosen[path] = true
			continue
		}
		status, err := changed()
		if err != nil {
			return nil, err
		}
		for _, file := range status.Dirty {
			if filters.Covers(file.Path, path) {
				chosen[file.Path], missing = true, nil
			}
		}
		if missing != nil {
			return nil, phrase.Problemf("%s does not exist, and is no deleted file", phrase.Quote(name)).Hint("git status lists what has changed")
		}
	}
	return chosen.Paths(), nil
}

// namedPath resolves a name that a person gave. A symlink stands for itself.
func (w *worktreeJob) namedPath(ctx context.Context, name string) (string, error) {
	file := filters.Absolute(w.session.Dir, name)
	if filters.StoredPath(file) == w.tree.Repo.Top {
		return ".", nil
	}
	file = w.job.places.StoredLink(file)
	path, inside := w.tree.Relative(file)
	if holder, ok := w.opts.Git.Discover(filepath.Dir(file)); !inside || !ok || holder.Top != w.tree.Repo.Top {
		return "", phrase.Problemf("%s is not in the worktree %s", phrase.Quote(name), phrase.Quote(w.tree.Repo.Top)).Hint("name its own worktree with the flag -C")
	}
	return w.tree.Names.AsTracked(ctx, path), nil
}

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
