package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// keepBaselines notes what is a person's in each worktree that a late event may lead to.
func (j *job) keepBaselines(ctx context.Context, turn ledger.Turn, ev Event) {
	worktrees := j.sitesAt(append([]string{"."}, ev.Tool.Paths...))
	if ev.Kind == TurnStart {
		worktrees = lists.AppendNew(worktrees, j.visited()...)
	}
	for _, w := range committing(worktrees) {
		w.reporter.Failed("keep what is uncommitted", w.tracker().KeepBaseline(ctx, turn, ev.Sent))
	}
}
