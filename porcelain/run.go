package porcelain

import "context"

// Command is what Run runs.
type Command struct {
	// Activity is what `status` shows meanwhile.
	Activity     string
	AppliesStash bool
	// Run reports whether the command succeeded.
	Run func() bool
}

// Run makes one turn of a command, in a session of its own. If the command fails, its work stays unfinished.
func (e *Engine) Run(ctx context.Context, dir string, command Command, opts CommitOptions) (Result, error) {
	j, w, err := e.begin(Caller{Dir: dir, Session: newName()})
	if err != nil {
		return Result{}, err
	}
	j.solo = true
	defer e.state.Remove(j.session.Key)
	if err := w.watch(ctx, command.Activity); err != nil {
		return Result{}, err
	}
	pullProblem := w.report.NeedsPerson
	succeeded := command.Run()

	// The command may have changed anything that was read before it.
	report := w.report
	j.worktrees, report.NeedsPerson = nil, false
	w = j.in(w.repo)
	w.report = report
	result, err := j.commitTurnByHand(ctx, w, opts, ending{finished: succeeded, appliesStash: command.AppliesStash})
	report.NeedsPerson = report.NeedsPerson || pullProblem && !report.Pushed
	if err == nil && !succeeded {
		w.note(Notice, "the command failed, so its work was not committed\nhint: %s", w.hints().FlushAll())
	}
	return result, err
}
