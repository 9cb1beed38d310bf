package task

import (
	"cmp"
	"context"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// View is a task as people and programs are shown it.
type View struct {
	Branch ledger.Path `json:"branch"`
	Title  string      `json:"title"`
	Target ledger.Path `json:"target"`
	// Number and PullRequest, its link, are zero if there is no request.
	Number      int              `json:"number"`
	PullRequest string           `json:"pull_request"`
	State       ledger.TaskState `json:"state"`
	// Behind counts the target's commits that the branch lacks.
	Behind    int           `json:"behind"`
	Conflict  bool          `json:"conflict"`
	Conflicts []ledger.Path `json:"conflicts,omitempty"`
	// Checks are those of the pushed commit, and Comments the unresolved ones.
	Checks   []ledger.ForgeCheck `json:"checks"`
	Comments []ledger.Comment    `json:"comments"`
	// Worktree is the one that has the branch checked out, if any.
	Worktree ledger.Path `json:"worktree"`
}

// View describes a task by what was last learned of it.
func (w *Watcher) View(ctx context.Context, c Current, worktree string) (View, error) {
	drift, err := w.Compare(ctx, c)
	return View{
		Branch: ledger.Path(c.Head.Branch), Title: c.Title(), Target: ledger.Path(c.Base.Branch),
		Number: c.Request.Number, PullRequest: c.Request.Link, State: c.State(),
		Behind: drift.Behind, Conflict: len(drift.Conflicts) > 0, Conflicts: drift.Conflicts, Worktree: ledger.Path(worktree),
		Checks: append([]ledger.ForgeCheck{}, c.Feedback().Checks...), Comments: append([]ledger.Comment{}, c.Feedback().Comments...),
	}, err
}

// Open lists the tasks that are not over, by name. One whose branch was deleted before it was ever pushed is none.
func (w *Watcher) Open(ctx context.Context) ([]Current, error) {
	return w.unmerged(ctx, func(c Current) bool { return !c.Over() && cmp.Or(c.Head.Commit, c.Pushed) != "" })
}

// unmerged lists the wanted ones among the tasks that are not merged, by name.
func (w *Watcher) unmerged(ctx context.Context, wanted func(Current) bool) (found []Current, err error) {
	tasks, err := w.Tree.Tasks.All()
	for _, branch := range tasks.Paths() {
		if tasks[branch].Merged != "" {
			continue
		}
		c, _, err := w.RecordPushedOn(ctx, branch)
		if err != nil {
			return nil, err
		}
		if wanted(c) {
			found = append(found, c)
		}
	}
	return found, err
}
