package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
)

// Command is what Run runs.
type Command struct {
	// Activity is what `status` shows meanwhile.
	Activity string
	// RunsGit is true if the command line names git.
	RunsGit bool
	// Run reports whether the command succeeded.
	Run func() bool
}

// Run makes one turn of a command, in a session of its own. If the command fails, its work stays unfinished.
func (e *Engine) Run(ctx context.Context, dir string, command Command, opts CommitOptions) (Result, error) {
	j, w, err := e.begin(Caller{Dir: dir, Session: session.NewName()})
	if err != nil {
		return Result{}, err
	}
	j.session.Sessionless = true
	defer e.state.Remove(j.session.Key)
	if err := openWatchingTurn(ctx, w, command.Activity); err != nil {
		return Result{}, err
	}
	pullProblem := w.reporter.Report.NeedsPerson
	succeeded := command.Run()

	// The command may have changed anything that was read before it.
	w.tree.Forget()
	outcome := w.reporter.Report
	outcome.NeedsPerson = false
	err = j.commitTurnByHand(ctx, w, opts, track.Ending{Finished: succeeded, RanGit: command.RunsGit})
	result := j.result(ctx)
	outcome.NeedsPerson = outcome.NeedsPerson || pullProblem && !outcome.Pushed
	if err == nil && !succeeded {
		w.reporter.Note(report.Noticef("the command failed, so its work was not committed").Hint(w.reporter.Hints.FlushAll()))
	}
	return result, err
}
