package porcelain

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Outcome is what is left to do after an event.
type Outcome struct {
	// Session is the event's, and Listener the one that holds its notes.
	Session, Listener ledger.SessionKey
	// Dir is where the agent is, which hints are written for.
	Dir string
	// Hidden is true in a turn that nobody reads, where a note would be wasted.
	Hidden bool
	// Due lists the worktrees that have finished work, for Publish.
	Due []string
	// Recorded is true if a turn that changed files has ended. Publish then completes its record, even with nothing Due.
	Recorded bool
	// Fetch lists the worktrees whose fetch can run while the model thinks.
	Fetch []string
	// Listen lists the worktrees whose task has just been fetched, and whose forge is still to be asked.
	Listen []string
	// Background is true if the hook is not to wait for those fetches at all.
	Background bool
}

// Handle does the quick part of an event: all but committing and pushing. A
// problem in one worktree becomes a note, and does not stop the others.
func (e *Engine) Handle(ctx context.Context, ev Event) (Outcome, error) {
	current, s, unsaved := session.Enter(ctx, e.state, ev)
	// With a full disk the worktrees must still hear of the event.
	if unsaved != nil && (!ledger.IsDiskFull(unsaved) || current.Session == nil) {
		return Outcome{}, unsaved
	}
	ev = s.Event
	j := e.newJob(current.Dir)
	j.session, j.forHook = current, true
	if err := j.keepSubjects(ctx, s.Turn, ev); err != nil {
		e.Log("cannot keep the turn's subject: " + err.Error())
	}
	var turn ledger.Turn
	if s.Turn != nil {
		turn = current.ForLedger(s.Turn)
	}
	outcome := Outcome{Session: j.session.Key, Listener: j.session.Listener(), Dir: j.session.Dir, Hidden: s.Turn != nil && s.Turn.Hidden}
	for w, paths := range j.locate(ctx, s.Formatted) {
		w.reporter.Failed("take in a formatter's changes", w.tracker().TakeInFormatting(ctx, paths))
	}
	if ev.Late && s.Turn != nil && s.Turn.Open {
		j.keepBaselines(ctx, turn, ev)
	}
	for _, id := range s.Abandoned {
		for _, w := range j.visited() {
			w.reporter.Failed("record an unfinished turn", w.tracker().Abandon(ctx, id))
		}
	}
	switch ev.Kind {
	case SessionStart, TurnStart:
		if !outcome.Hidden {
			outcome.Fetch = j.pullAtStart(ctx, ev)
			outcome.Background = slices.ContainsFunc(j.worktrees, func(w *worktreeJob) bool { return w.opts.Background })
		}
	case SessionEnd:
		j.awaitPublishers(ctx)
	case BeforeTool:
		j.beforeTool(ctx, turn, ev)
	case AfterTool:
		j.afterTool(ctx, turn, ev)
		j.joinSubmodules(ctx, turn)
		j.disturbChecks(ctx)
	case TurnFinished, TurnCutShort:
		for _, w := range j.visited() {
			w.tellWarnings()
			if s.Turn != nil {
				err := w.tracker().EndTurn(ctx, turn, track.Ending{Finished: ev.Kind == TurnFinished, Adopts: s.Latest})
				if ev.Kind == TurnFinished {
					err = w.markIfMissed(turn, "", err)
				}
				w.reporter.Failed("end the turn", err)
			}
			if ev.Kind == TurnFinished && w.due(ctx) {
				outcome.Due = append(outcome.Due, w.tree.Repo.Top)
			}
		}
	}
	if !outcome.Hidden {
		j.tellTasks(ctx, ev)
		j.passOnFeedback(ctx)
		outcome.Listen = j.inReview(ctx)
	}
	if !outcome.Hidden && j.mayNeedRequest(ev) {
		if err := j.askForSubjects(ctx, ev); err != nil {
			e.Log("cannot ask for subjects: " + err.Error())
		}
	}
	outcome.Recorded = slices.ContainsFunc(j.worktrees, func(w *worktreeJob) bool { return w.recorder.Closed })
	return outcome, unsaved
}

// DirOf returns the directory that an event's command starts in, which some hosts leave to be worked out.
func (e *Engine) DirOf(ev Event) string { return session.DirOf(e.state, ev) }

// Publish commits and pushes the finished work that Handle found due. It waits
// for other turn ends in the same worktree, and may take as long as the timeouts allow.
func (e *Engine) Publish(ctx context.Context, outcome Outcome) error {
	j := e.newJob(outcome.Dir)
	j.forHook = true
	if err := j.session.Load(outcome.Session); err != nil {
		return err
	}
	j.finalize(ctx, j.visited())
	for _, top := range outcome.Due {
		if w := j.enabledAt(top); w != nil && w.tree.Repo.Top == top {
			w.reporter.Failed("publish the turn", w.publish(ctx, publishing{turnEnd: true}))
		}
	}
	return nil
}

func (j *job) beforeTool(ctx context.Context, turn ledger.Turn, ev Event) {
	switch tool := ev.Tool; {
	case tool.Kind == SpawnTool:
		if w := j.enabledAt(filters.StoredPath(j.session.Dir)); w != nil {
			w.reporter.Failed("update the base branch", syncBase(ctx, w))
		}
	case ev.Late:
	case tool.Kind == FileTool:
		for w, paths := range j.locate(ctx, tool.Paths) {
			if w.opts.Commit {
				w.reporter.Failed("keep the files' before-images", w.tracker().BeginFiles(ctx, turn, j.session.CallID(tool), paths))
			}
		}
	case tool.Kind == ReadTool:
		pullEach(ctx, j.sitesAt(tool.Paths))
	case tool.Kind == ShellTool:
		worktrees := j.sitesAt(append([]string{"."}, tool.Paths...))
		pullEach(ctx, worktrees)
		for _, w := range worktrees {
			if call := w.tracker().CallOf(tool); w.opts.Commit && !call.Reach.ChangesNothing() {
				err := w.tracker().BeginShell(ctx, turn, call)
				w.reporter.Failed("take a snapshot, so this command's changes will be held", w.markIfMissed(turn, j.session.CallID(tool), err))
			}
		}
	}
}

func (j *job) afterTool(ctx context.Context, turn ledger.Turn, ev Event) {
	switch tool := ev.Tool; {
	case tool.Denied:
		for _, w := range committing(j.visited()) {
			w.reporter.Failed("forget a denied call", w.tracker().Forget(ctx, j.session.CallID(tool)))
		}
	case tool.Kind == FileTool:
		j.endFileCalls(ctx, turn, ev)
	case tool.Kind == ShellTool && !ev.Late:
		ran := track.RanAs(tool, time.Now())
		for _, w := range committing(j.visited()) {
			err := w.tracker().EndShell(ctx, turn, j.session.CallID(tool), ran)
			w.reporter.Failed("tell what a command changed, which the turn's end will try again", w.markIfMissed(turn, j.session.CallID(tool), err))
		}
	}
}

// endFileCalls claims the files that a tool named, and any that its result names.
func (j *job) endFileCalls(ctx context.Context, turn ledger.Turn, ev Event) {
	id := j.session.CallID(ev.Tool)
	reported := map[*worktreeJob]ledger.ByPath[*string]{}
	report := func(file ChangedFile) {
		for w, paths := range j.locate(ctx, []string{file.Path}) {
			if reported[w] == nil {
				reported[w] = ledger.ByPath[*string]{}
			}
			for _, path := range paths {
				reported[w][path] = file.Original
			}
		}
	}
	for _, file := range ev.Tool.Changed {
		report(file)
	}
	if len(ev.Tool.Changed) == 0 && !ev.Tool.Failed {
		for _, path := range ev.Tool.Paths {
			report(ChangedFile{Path: path})
		}
	}
	j.visited()
	for _, w := range committing(j.worktrees) {
		if reported[w] != nil || w.tree.Store.Exists() {
			err := w.tracker().EndFiles(ctx, turn, id, reported[w], ev.Late)
			w.reporter.Failed("record an edit, so that will not be committed", w.markIfMissed(turn, id, err))
		}
	}
}

// markIfMissed keeps an event that a full disk has stopped from being forgotten. It returns the failure.
func (w *worktreeJob) markIfMissed(turn ledger.Turn, call string, failure error) error {
	if !ledger.IsDiskFull(failure) {
		return failure
	}
	return errors.Join(failure, w.tree.Store.MarkMissed(turn, call))
}
