package porcelain

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// Status is how one worktree stands.
type Status struct {
	*Report
	Flow Flow `json:"flow"`
	// Base is the branch that this one is to be merged into, if it is a task's.
	Base string `json:"base,omitempty"`
	// Conflict is true if the task was last found to conflict with Base.
	Conflict bool `json:"conflict,omitempty"`
	// Checks and Comments are those of the task's pull request, as last learned.
	Checks   []ledger.ForgeCheck `json:"checks,omitempty"`
	Comments []ledger.Comment    `json:"comments,omitempty"`
	// Turns are the open and unfinished ones that have work here.
	Turns []PendingTurn `json:"turns"`
	// Queued files belong to finished turns, and have not been tried yet.
	Queued []ledger.Path `json:"queued"`
	// Unpushed are the turns' commits that the remote lacks.
	Unpushed []git.ID      `json:"unpushed"`
	Sessions []LiveSession `json:"sessions"`
	Paused   bool          `json:"paused"`
	Check    *RunningCheck `json:"check,omitempty"`

	stuckOnTask bool
}

// Status describes the worktree that holds dir or, outside any, all known ones. It changes nothing.
func (e *Engine) Status(ctx context.Context, dir string) ([]Status, error) {
	j, err := e.jobForStatus(ctx, dir)
	if err != nil {
		return nil, err
	}
	sessions := e.state.SeenSince(time.Now().Add(-session.SilenceLimit))
	statuses := []Status{}
	for _, w := range j.worktrees {
		status, err := w.status(ctx, sessions)
		if err != nil && len(j.worktrees) == 1 {
			return nil, err
		} else if err != nil {
			w.reporter.Note(report.Problemf("cannot be read: %s", phrase.ErrorText(err)))
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func (e *Engine) jobForStatus(ctx context.Context, dir string) (*job, error) {
	j, w, err := e.jobByHand(dir)
	if err == nil {
		// The submodules that it waits for are part of how it stands.
		j.worktrees = append([]*worktreeJob{w}, w.claimedSubmodules(ctx)...)
	}
	if errors.Is(err, ErrNotWorktree) {
		j, err = e.newJob(dir), nil
		for _, top := range e.state.Worktrees() {
			if repo, ok := e.opts.Git.Discover(top); ok && repo.Top == top && e.checkEnabled(repo) == nil {
				j.in(repo)
			}
		}
	}
	return j, err
}

// status returns as much as could be read.
func (w *worktreeJob) status(ctx context.Context, sessions []*ledger.Session) (Status, error) {
	status := Status{Report: w.reporter.Report, Flow: w.opts.Flow, Turns: []PendingTurn{}, Queued: []ledger.Path{}, Unpushed: []git.ID{}, Sessions: session.LiveIn(w.tree.Repo.Top, sessions)}
	err := statusReader{w}.fillStatus(ctx, &status)
	status.Queued = w.reporter.MaskPaths(status.Queued)
	for i, turn := range status.Turns {
		status.Turns[i].Paths = w.reporter.MaskPaths(turn.Paths)
	}
	for i, live := range status.Sessions {
		status.Sessions[i].Activity = w.tree.Mask(live.Activity)
	}
	return status, err
}

// statusReader brings a copy of the ledger up to date in memory, and describes that.
type statusReader struct{ *worktreeJob }

func (w statusReader) fillStatus(ctx context.Context, status *Status) error {
	losses := w.lossesOnce(ctx)
	w.dryRun()
	status.Paused, status.Check = w.paused(), w.check().Current()
	if err := describeBranch(ctx, w.worktreeJob); err != nil {
		return err
	}
	if err := errors.Join(w.forgetPushed(ctx), w.planner().ForgetSolved(ctx)); err != nil {
		return err
	}
	l, _, err := w.tracker().DropStaleClaims(ctx)
	if err != nil {
		return err
	}
	// What a person has taken over is no longer news.
	w.reporter.Report.Notes = nil
	w.tellLosses(losses)
	if _, err := os.Stat(string(l.SetAside)); err == nil {
		w.reporter.Damaged(string(l.SetAside))
	}
	// An agent's shell may be in a sandbox that its hooks are not in.
	if err := w.state.Check(); err != nil && !w.opts.InAgentsShell {
		w.reporter.Note(report.Problemf("hooks cannot use their state, so no turn is published: %s", phrase.OneLine(err.Error())).
			Hint("make that a folder that you can write to, or set XDG_STATE_HOME to another"))
	}
	if l.FetchProblem != "" {
		w.reporter.Note(report.Stored(report.Notice, l.FetchProblem))
	}
	if l.HalfPull != nil && l.HalfPull.Head.Branch == status.Branch {
		w.reporter.Note(move.HalfPullNote(l.HalfPull, w.reporter.Hints))
	}
	if len(l.Claims)+len(l.Withheld) > 0 {
		if err := w.describeFiles(ctx, l, status); err != nil {
			return err
		}
	}
	status.describeTask(ctx, w.tasks())
	w.describeCommits(l, status)
	describeIntent(l.Intent, status)
	status.Turns = append(status.Turns, claims.Pending(l)...)
	for _, turn := range status.Turns {
		if turn.State == ledger.Unfinished {
			w.reporter.Note(report.Unfinished(turn, w.reporter.Hints))
		}
	}
	if len(claims.Unread(l)) > 0 {
		w.reporter.Note(report.Problemf("what a command changed could not be read in time, so it is not published").Hint("run: " + w.reporter.Hints.Command("flush")))
	}
	if status.Paused {
		w.reporter.Note(w.pauseNote())
	}
	if hasUntriedWork := len(status.Queued) > 0 && !status.Paused; hasUntriedWork && !w.reporter.Report.NeedsPerson || l.Intent != nil {
		w.reporter.Note(report.Problemf("finished work has not been published yet").
			Hint("unless a turn end is at it now, run: " + w.reporter.Hints.Command("flush")))
	}
	return nil
}

// describeFiles lists held and queued files, and drops from l those that are no longer dirty.
func (w statusReader) describeFiles(ctx context.Context, l *ledger.Ledger, status *Status) error {
	now, err := w.tree.Repo.Status(ctx)
	if err != nil {
		return err
	}
	dirty := ledger.ByPath[bool]{}
	for _, file := range now.Dirty {
		dirty[file.Path] = true
	}
	for path, claim := range l.Claims {
		if claim.Hold != nil && hold.Stored(claim.Hold).IsAsInHead() {
			dirty[path] = true
		}
	}
	maps.DeleteFunc(l.Claims, func(path string, _ *ledger.Claim) bool { return !dirty[path] })
	if err := w.wholeTurns().LiftSolved(ctx, l); err != nil {
		return err
	}
	pending := claims.Pending(l)
	byKind := map[hold.Kind][]string{}
	var kinds []hold.Kind
	for _, path := range dirty.Paths() {
		switch claim, withheld := l.Claims[path], l.Withheld[path]; {
		case withheld != nil && (claim == nil || claim.Hold == nil):
			w.reporter.Held(path, hold.Stored(withheld))
		case claim == nil || claims.CommittingTurn(l, claim) == nil:
		case claim.Hold == nil:
			status.Queued = append(status.Queued, ledger.Path(path))
		default:
			kind := hold.Stored(claim.Hold).Kind
			w.reporter.Held(path, hold.Stored(claim.Hold))
			kinds, byKind[kind] = lists.AppendNew(kinds, kind), append(byKind[kind], path)
		}
	}
	for _, kind := range kinds {
		waitsForTurn := kind.Cause == hold.CutShort && slices.ContainsFunc(pending, func(turn PendingTurn) bool { return turn.ID == kind.Turn && turn.State == ledger.Unfinished })
		if hasOwnNote := waitsForTurn || kind.Reason == hold.Paused && status.Paused; hasOwnNote {
			continue
		}
		w.reporter.Note(report.Problemf("%s held as %s", phrase.Count(len(byKind[kind]), "file"), kind.Reason).
			Hint(scan.Redact(hold.Remedy(kind, byKind[kind], w.reporter.Hints))))
	}
	return nil
}

// forgetPushed squares the ledger with what people have pushed, moved or rewritten.
func (w statusReader) forgetPushed(ctx context.Context) error {
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	for _, branch := range push.BranchesOf(l.Unpushed()) {
		to, _, err := w.planner().Target(ctx, branch)
		if err != nil {
			return err
		}
		o, err := w.planner().Unpushed(ctx, branch, to, push.Request{})
		if err != nil {
			return err
		}
		landed, err := w.planner().FollowRecords(ctx, o)
		if err = errors.Join(err, w.tree.Update(ctx, func(l *ledger.Ledger) { l.Forget(branch, landed...) })); err != nil {
			return err
		}
	}
	return nil
}

// describeIntent lists the work of a step that is under way or was killed. That may be neither a claim nor a recorded commit.
func describeIntent(intent *ledger.Intent, status *Status) {
	switch {
	case intent == nil:
	case intent.Commit != nil:
		status.Queued = lists.AppendNew(status.Queued, lists.As[ledger.Path](intent.Commit.Files.Paths())...)
	case intent.Move != nil:
		for _, commit := range intent.Move.Commits {
			status.Unpushed = lists.AppendNew(status.Unpushed, commit.ID)
		}
	case intent.Reset != nil:
		status.Unpushed = lists.AppendNew(status.Unpushed, intent.Reset.Dropped...)
	}
}

// describeCommits lists the unpushed commits, and says why they wait.
func (w statusReader) describeCommits(l *ledger.Ledger, status *Status) {
	stuck := false
	for _, commit := range l.Unpushed() {
		status.Unpushed = lists.AppendNew(status.Unpushed, commit.ID)
		stuck = stuck || !commit.Local && l.AllFinished(commit.Turns)
		hasFinishedWork := slices.ContainsFunc(commit.Turns, func(id ledger.TurnID) bool { return l.Turns[id].State == ledger.Finished })
		if hasFinishedWork && !l.AllFinished(commit.Turns) && !commit.Local && !status.Paused {
			w.reporter.Note(report.Problemf("%s has finished work, and waits for another turn whose work it also has", commit.ID.Short()).
				Hint(w.reporter.Hints.FlushAll()))
		}
	}
	var problem report.Message
	if claims.ForgetSolvedProblem(l); l.PushProblem != nil {
		w.reporter.Report.PushFailure = protect.Class(l.PushProblem.Class)
		problem = push.Explain(l.PushProblem, status.Branch, w.reporter.Hints)
		w.reporter.Note(problem)
	}
	if stuck && !status.Paused && !status.stuckOnTask && problem.Remedy == "" {
		w.reporter.Note(report.Problemf("%s not pushed yet", phrase.Count(len(status.Unpushed), "commit")).Hint(w.reporter.Hints.Command("flush")))
	}
}

// lossesOnce finds the work that went with the repository's deleted worktrees.
func (w statusReader) lossesOnce(ctx context.Context) []browse.Loss {
	if w.job.finalize(ctx, []*worktreeJob{w.worktreeJob}); !w.isFirstOfItsRepository() {
		return nil
	}
	return w.browser().Losses(ctx)
}

func (w statusReader) tellLosses(losses []browse.Loss) {
	for _, loss := range losses {
		w.reporter.Note(report.Problemf("uncommitted work of %s went with the worktree %s: %s", phrase.Quote(loss.Turn.Name), phrase.Quote(string(loss.Top)), phrase.List(loss.Paths)).
			Hint("to put it into this one, run: " + w.reporter.Hints.Command("restore "+string(loss.ID)+" --after")).Redacted())
	}
}
