package porcelain

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// pullOnce pulls if the session has not yet. At the start of a turn it also
// retries a fast-forward that is still owed. Otherwise it starts no git.
func (w *site) pullOnce(ctx context.Context, turnStart bool) error {
	owed := func() (ledger.Visit, bool) {
		var visit ledger.Visit
		if known := w.session.Worktrees[w.tree.Repo.Top]; known != nil {
			visit = *known
		}
		return visit, w.session.TurnsEnded >= visit.NextTry && (!visit.Fetched || visit.Behind && turnStart)
	}
	if _, due := owed(); !due {
		return nil
	}
	if err := w.session.WorkIn(ctx, w.tree.Repo.Top); err != nil || ctx.Err() != nil {
		return err
	}
	// A call by hand may wait for a push, and tool calls must not queue up behind it.
	if !w.interactive {
		unlock, err := w.tree.Store.LockPull(ctx)
		if err != nil {
			return unlessLocked(err)
		}
		defer unlock()
	}
	// A parallel call of this session may have pulled while we waited.
	if err := w.session.Change(ctx, func(*ledger.Session) {}); err != nil {
		return err
	}
	visit, due := owed()
	if !due {
		return nil
	}
	err := w.withRepoLock(ctx, w.interactive, func() error { return w.pull(ctx, &visit) })
	if errors.Is(err, ledger.ErrLocked) {
		return nil // A tool call never waits for a push. The next one tries again.
	}
	visit.NextTry = w.session.TurnsEnded + 1
	return errors.Join(err, w.session.Change(ctx, func(session *ledger.Session) { *session.Visit(w.tree.Repo.Top) = visit }))
}

func unlessLocked(err error) error {
	if errors.Is(err, ledger.ErrLocked) {
		return nil
	}
	return err
}

func (w *site) pull(ctx context.Context, visit *ledger.Visit) error {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	config, err := w.tree.Config(ctx)
	if err != nil {
		return err
	}
	upstream, ok := config.Upstream(head.Branch)
	if !ok {
		visit.Fetched, visit.Behind = true, false
		return nil
	}
	if !visit.Fetched {
		switch deleted, err := w.fetch(ctx, upstream); {
		case err != nil:
			problem := report.Problemf("could not fetch %s, so the files may be out of date: %s", phrase.Show(upstream.String()), phrase.ErrorText(err)).
				Hint(w.reporter.Hints.For("sync-read"))
			w.reporter.Note(problem.Once("fetch " + upstream.Tracking))
			return w.tree.Update(context.WithoutCancel(ctx), func(l *ledger.Ledger) { l.FetchProblem = problem.Text() })
		case deleted:
			w.reporter.Note(w.deletedBranchNote(upstream))
		}
		visit.Fetched = true
	}
	theirs, err := w.tree.Repo.Resolve(ctx, upstream.Tracking)
	if err != nil {
		return err
	}
	// Only the network is cut short by the caller's deadline.
	ctx = context.WithoutCancel(ctx)
	behind, obstacle, err := w.fastForward(ctx, theirs, w.opts.PullDirty)
	switch visit.Behind = obstacle != "" || err != nil; {
	case obstacle != "":
		w.reporter.Note(report.Problemf("%s is %s behind %s, and was not pulled: %s", phrase.Show(head.Branch), phrase.Count(behind, "commit"), phrase.Show(upstream.String()), obstacle).
			Hint("once that is resolved, run: " + w.reporter.Hints.Shell("git pull")).Once("behind " + string(theirs)))
	case behind > 0 && err == nil:
		w.reporter.Note(report.Noticef("pulled %s from %s; %s is now at %s", phrase.Count(behind, "commit"), phrase.Show(upstream.String()), phrase.Show(head.Branch), theirs.Short()))
	}
	return err
}

// fastForward takes the checked-out branch to a later commit, or says what is in the way.
func (w *site) fastForward(ctx context.Context, to git.ID, evenIfDirty bool) (behind int, obstacle string, err error) {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return 0, "", err
	}
	ahead, behind, err := w.tree.Repo.AheadBehind(ctx, head.Commit, to)
	if err != nil || behind == 0 {
		return 0, "", err
	}
	if ahead > 0 {
		return behind, "it has " + phrase.Count(ahead, "unpushed commit"), nil
	}
	if operation, err := w.tree.Repo.Operation(ctx); err != nil || operation != "" {
		return behind, "a " + operation + " is in progress", err
	}
	status, err := w.tree.Repo.Status(ctx)
	if err != nil {
		return behind, "", err
	}
	if dirty := w.dirtyPaths(status); len(dirty) > 0 && !evenIfDirty {
		return behind, "there are uncommitted changes in " + phrase.List(dirty), nil
	}
	incoming, err := w.tree.Between(ctx, head.Commit, to)
	if err != nil {
		return behind, "", err
	}
	if paths := w.tree.InTheWay(incoming, status); len(paths) > 0 {
		return behind, "that would overwrite " + phrase.List(paths), nil
	}
	if err := w.tree.Repo.FastForward(ctx, head.Branch, to); err != nil {
		return behind, phrase.ErrorText(err), nil
	}
	return behind, "", w.tracker().Pulled(ctx, incoming)
}

// dirtyPaths leaves out untracked files that would never be committed, or one .env would stop every pull.
func (w *site) dirtyPaths(status git.Status) []string {
	var paths []string
	for _, file := range status.Dirty {
		if file.Tracked() || !filters.Litter(file.Path, false) && w.tree.Rules.ByName(file.Path, nil) == nil {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
