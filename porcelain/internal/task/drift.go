package task

import (
	"context"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Compare finds how far a task is behind its target as last fetched, and whether they conflict. It records that.
func (w *Watcher) Compare(ctx context.Context, c Current) (ledger.Drift, error) {
	target, err := w.Tip(ctx, c.Base)
	drift := ledger.Drift{Head: c.Head.Commit, Target: target}
	switch {
	case err != nil, !c.IsTask, c.Merged != "", target == "", c.Head.Commit == "":
		return ledger.Drift{}, err
	case drift.Head == c.Drift.Head && drift.Target == c.Drift.Target:
		return c.Drift, nil
	}
	_, drift.Behind, err = w.Tree.Repo.AheadBehind(ctx, drift.Head, target)
	if err == nil && drift.Behind > 0 {
		drift.Conflicts, err = w.conflicts(ctx, c, target)
	}
	if err != nil {
		return ledger.Drift{}, err
	}
	return drift, w.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Drift = drift })
}

func (w *Watcher) conflicts(ctx context.Context, c Current, target git.ID) (paths []ledger.Path, err error) {
	taken, err := w.MergedWork(ctx, c)
	if err != nil {
		return nil, err
	}
	base, err := w.Tree.Repo.CommonBase(ctx, c.Head.Commit, target, taken)
	if unrelated := base == ""; err != nil || unrelated {
		return nil, err
	}
	merge, err := w.Tree.Repo.MergeTrees(ctx, base, c.Head.Commit, target)
	for _, path := range merge.Conflicts {
		paths = append(paths, ledger.Path(path))
	}
	return paths, err
}

// MergedWork returns the newest of a branch's commits that its target has taken in through another task.
// It is empty if there is none, or the branch has caught up with its target since.
func (w *Watcher) MergedWork(ctx context.Context, c Current) (git.ID, error) {
	if caughtUp, err := w.Tree.Repo.Contains(ctx, c.Head.Commit, c.Inherited.Into); err != nil || caughtUp {
		return "", err
	}
	return c.Inherited.Commit, nil
}

// conflictNote is told once for the same files, until the task has caught up and comes to conflict again.
func conflictNote(c Current, fork git.ID, hints phrase.Hints) report.Message {
	paths := c.Drift.Conflicts
	return report.Noticef("%s conflicts with %s in %s", phrase.Quote(c.Head.Branch), phrase.Quote(c.Base.Branch), phrase.List(paths)).
		Hint("to merge it in, with markers where they clash, run: " + hints.Command("resolve")).
		Once(fmt.Sprint("conflict ", c.Head.Branch, fork, paths)).While(ledger.NoteTopic{Kind: ledger.TaskConflict})
}

// tellConflict compares the current task with its target after a fetch.
func (w *Watcher) tellConflict(ctx context.Context) error {
	c, err := w.Current(ctx)
	if err != nil || c.Over() || w.isBusy(ctx, c) {
		return err
	}
	c.Drift, err = w.Compare(ctx, c)
	if err != nil || len(c.Drift.Conflicts) == 0 {
		return err
	}
	fork, err := w.Tree.Repo.MergeBase(ctx, c.Head.Commit, c.Drift.Target)
	w.Reporter.Note(conflictNote(c, fork, w.Reporter.Hints))
	return err
}

// Conflict is the conflict that was last found, unless the branch has taken its target in since.
func (w *Watcher) Conflict(ctx context.Context, c Current) (note report.Message, stands bool) {
	if len(c.Drift.Conflicts) == 0 || c.Over() || w.isBusy(ctx, c) {
		return note, false
	}
	caughtUp, err := w.Tree.Repo.Contains(ctx, c.Head.Commit, c.Drift.Target)
	return conflictNote(c, "", w.Reporter.Hints), err == nil && !caughtUp
}

// isBusy is true during a merge or a rebase, which resolve could not help with.
func (w *Watcher) isBusy(ctx context.Context, c Current) bool {
	operation, _ := w.Tree.Repo.Operation(ctx)
	return operation != "" || w.InMerge(ctx, c)
}
