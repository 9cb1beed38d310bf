package porcelain

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// refuseForAgent guards a command that is a person's to give. With no terminal, a
// call made while an agent's command runs in the worktree may be that very command.
func (w *worktreeJob) refuseForAgent(ctx context.Context, command string) (refused bool, err error) {
	if w.opts.Git.Interactive {
		return false, nil
	}
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return true, err
	}
	now := time.Now()
	mayBeCalling := func(call *ledger.Call) bool {
		inBackground := call.ID == claims.BackgroundID(call.Turn) && l.Turns[call.Turn].State == ledger.Open
		return inBackground || call.Kind == ledger.ShellCall && claims.Running(call, now)
	}
	if !slices.ContainsFunc(l.Calls, mayBeCalling) {
		return false, nil
	}
	w.reporter.Note(report.Problemf("nothing was done: that is a person's decision, and an agent's command is running here").
		Hint("a person can run this in a terminal: " + w.reporter.Hints.Command(command)))
	return true, nil
}
