package porcelain

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/restore"
	"github.com/hermes-git/hermes-git/porcelain/internal/undo"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Undo takes back a turn's commits: with a soft reset, or once they are pushed with a revert. The turn is an
// id or LastTurn. With no name, it is the newest own commit that is neither undone nor an undo.
func (e *Engine) Undo(ctx context.Context, c Caller, name string) (Result, error) {
	return e.takeBack(ctx, c, name, func(w *lockedJob, turn *browse.Entry) error {
		meant, err := w.undoer().Meant(ctx, turn)
		if err != nil {
			return err
		}
		if done, err := w.undoInside(ctx, meant); err != nil || !done {
			return err
		}
		if err := w.undo(ctx, turn); err != nil || w.reporter.Report.NeedsPerson || meant == nil {
			return err
		}
		return w.briefAuthor(ctx, "undo", meant, filesOf(meant, nil))
	})
}

func (w *lockedJob) undo(ctx context.Context, turn *browse.Entry) error {
	revert, err := w.undoer().Undo(ctx, turn)
	if err != nil || revert == "" {
		return err
	}
	_, err = w.commitAndPush(ctx, publishing{only: revert})
	return err
}

// undoInside takes back a turn's commits in submodules. They go first, so that a pointer never leads to half a turn.
func (w *lockedJob) undoInside(ctx context.Context, turn *browse.Entry) (done bool, err error) {
	if turn == nil || turn.Ended == nil {
		return true, nil
	}
	parts, err := w.partsInside(ctx, turn)
	for _, part := range parts {
		if part.turn.Reverted || len(part.w.browser().Commits(part.turn.Record)) == 0 {
			continue
		}
		err := part.w.withRepoLock(ctx, true, func(inside *lockedJob) error { return inside.undo(ctx, part.turn) })
		if err != nil || part.w.reporter.Report.NeedsPerson {
			return false, err
		}
	}
	return err == nil, err
}

// RestoreOptions say what Restore does.
type RestoreOptions struct {
	// Turn is an id or LastTurn.
	Turn string
	// Paths, relative to the caller's directory, limit it to some files or folders.
	Paths []string
	// After puts the turn's changes in, and does not take them out.
	After bool
	// Force puts back a whole file where a later change clashes.
	Force bool
}

// Restore takes a turn's changes out of the worktree, and keeps later ones. It commits nothing, and is itself recorded.
func (e *Engine) Restore(ctx context.Context, c Caller, opts RestoreOptions) (Result, error) {
	return e.takeBack(ctx, c, cmp.Or(opts.Turn, LastTurn), func(w *lockedJob, turn *browse.Entry) error {
		paths, err := w.tree.AllNamed(ctx, w.session.Dir, opts.Paths)
		if err != nil {
			return err
		}
		if opts.Force {
			if err := decideOnForce(ctx, w.worktreeJob, turn, paths, opts.After); err != nil {
				return err
			}
		}
		done, err := w.restore(ctx, restore.Request{Turn: turn, Paths: paths, After: opts.After, Force: opts.Force, As: w.session.ForLedger(session.NewTurn())})
		if err != nil || !done || opts.After {
			return err
		}
		return w.briefAuthor(ctx, "restore", turn, filesOf(turn, paths))
	})
}

// restore covers the turn's submodules too. No file changes until all of them have a plan.
func (w *lockedJob) restore(ctx context.Context, request restore.Request) (done bool, err error) {
	parts, err := w.partsInside(ctx, request.Turn)
	if err != nil {
		return false, err
	}
	parts = slices.DeleteFunc(parts, func(part turnPart) bool { _, named := part.within(request.Paths); return !named })
	return w.restoreThen(ctx, request, turnPart{turn: request.Turn}, parts)
}

// restoreThen prepares one part, and applies it once the other parts are done.
func (w *lockedJob) restoreThen(ctx context.Context, whole restore.Request, part turnPart, others []turnPart) (done bool, err error) {
	request := whole
	if part.path != "" {
		request.Paths, _ = part.within(whole.Paths)
	}
	request.Turn = part.turn
	request.Submodules = slices.DeleteFunc(slices.Clone(part.turn.Submodules), func(path ledger.Path) bool {
		_, named := turnPart{path: filepath.Join(part.path, string(path))}.within(whole.Paths)
		return !named
	})
	ready, err := w.restorer().Prepare(ctx, request)
	if ready == nil {
		return false, err
	}
	if last := len(others) - 1; last >= 0 {
		err = others[last].w.withRepoLock(ctx, true, func(inside *lockedJob) (err error) {
			done, err = inside.restoreThen(ctx, whole, others[last], others[:last])
			return err
		})
		if !done {
			return false, errors.Join(err, ready.Discard())
		}
	}
	return ready.Apply(ctx)
}

// briefAuthor keeps a model from building on work that a person has taken back.
func (w *lockedJob) briefAuthor(ctx context.Context, verb string, turn *browse.Entry, paths []string) error {
	if len(paths) == 0 || w.caller(verb) != nil {
		return nil
	}
	return w.reporter.Brief(ctx, turn.Turn.Listener,
		report.Noticef("a person has taken back this session's turn %s with %s; read %s again before relying on that work", turn.ID, verb, phrase.List(paths)).Redacted())
}

// filesOf lists those of a turn's files that are named, or all if none is.
func filesOf(turn *browse.Entry, named []string) (paths []string) {
	for _, file := range turn.Files {
		if len(named) == 0 || browse.Covers(named, file.Path) {
			paths = append(paths, string(file.Path))
		}
	}
	return paths
}

func decideOnForce(ctx context.Context, w *worktreeJob, turn *browse.Entry, named []string, after bool) error {
	paths := filesOf(turn, named)
	d := Decision{Command: "restore " + string(turn.ID) + " --force", Effect: "overwrite any later changes that clash in " + phrase.List(paths)}
	if after {
		d.Command += " --after"
	}
	return w.decideOn(ctx, w.caller("restore"), d, paths)
}

// takeBack runs a verb under the repository's lock, on the turn that is named, if any.
func (e *Engine) takeBack(ctx context.Context, c Caller, name string, verb func(*lockedJob, *browse.Entry) error) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	err = w.withRepoLock(ctx, true, func(w *lockedJob) (err error) {
		j.finalize(ctx, j.worktrees)
		var turn *browse.Entry
		if name != "" {
			if turn, err = w.browser().Find(ctx, name, w.session.Key); err != nil {
				return err
			}
		}
		return verb(w, turn)
	})
	if err != nil {
		return Result{}, err
	}
	return j.result(ctx), nil
}

func (w *lockedJob) undoer() *undo.Undoer {
	undoer := &undo.Undoer{
		Tree: w.locked, Tracker: w.tracker(), Planner: w.planner(), Fetcher: w.fetcher(), Mover: w.mover(),
		Browser: w.browser(), Timeline: w.recorder.Store, Reporter: w.reporter,
	}
	if !w.opts.Commit {
		undoer.CannotCommit = errCommitsOff
	}
	return undoer
}

func (w *lockedJob) restorer() *restore.Restorer {
	return &restore.Restorer{Tree: w.locked, Store: w.recorder.Store, Browser: w.browser(), Mover: w.mover(), Reporter: w.reporter, Dir: filters.RealPath(w.session.Dir)}
}
