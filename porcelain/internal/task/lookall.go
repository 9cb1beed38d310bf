package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A forge is asked about this many tasks at a time.
const questionsAtOnce = 8

// LookAtAll finds out which tasks have ended. It asks each remote once for its branches, and fetches each target once.
func (w *Watcher) LookAtAll(ctx context.Context) error {
	tasks, err := w.unmerged(ctx, func(c Current) bool { return c.Pushed != "" && !c.Gone })
	if err != nil {
		return err
	}
	seen := make([]sighting, len(tasks))
	var questions []func() error
	for i, c := range tasks {
		questions = append(questions, func() error { seen[i].request = w.askForge(ctx, c); return nil })
	}
	for some := range slices.Chunk(questions, questionsAtOnce) {
		_ = parallel.Do(some...)
	}
	// The targets come last, so that none is older than the news of a merge.
	if err := w.findGone(ctx, tasks, seen); err != nil {
		return err
	}
	fetched := map[ledger.Base]ledger.Base{}
	for i, c := range tasks {
		target := ledger.Base{Remote: c.Base.Remote, Branch: cmp.Or(seen[i].request.Base, c.Base.Branch)}
		if _, done := fetched[target]; !done {
			if fetched[target], err = w.fetchTarget(ctx, target); err != nil {
				return err
			}
		}
		seen[i].target = fetched[target]
		if err := w.recordRequest(ctx, c, seen[i].request); err != nil {
			return err
		}
		if err := w.judge(ctx, c.Head.Branch, seen[i]); err != nil {
			return err
		}
		w.retarget(ctx, c.Head.Branch, seen[i])
	}
	for _, c := range tasks {
		err = errors.Join(err, w.lookAbove(ctx, c, maxStack))
	}
	return err
}

func (w *Watcher) findGone(ctx context.Context, tasks []Current, seen []sighting) error {
	branchesOf := map[string]map[string]git.ID{}
	for i, c := range tasks {
		to, _, err := w.Planner.Target(ctx, c.Head.Branch)
		if err != nil || to.Remote == "" {
			return err
		}
		if branchesOf[to.Remote] == nil {
			limited, end := w.Reporter.Step(ctx, w.Timeout, "asking "+to.Label()+" for its branches")
			branchesOf[to.Remote], err = w.Tree.Repo.RemoteBranches(limited, to.Remote)
			if end(); err != nil {
				return err
			}
		}
		_, there := branchesOf[to.Remote][c.Head.Branch]
		seen[i].gone = !there
	}
	return nil
}
