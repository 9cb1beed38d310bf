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
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// Status is how one worktree stands.
type Status struct {
	*Report
	// Turns are the open and unfinished ones that have work here.
	Turns []PendingTurn `json:"turns"`
	// Queued files belong to finished turns, and have not been tried yet.
	Queued []ledger.Path `json:"queued"`
	// Unpushed are the turns' commits that the remote lacks.
	Unpushed []git.ID      `json:"unpushed"`
	Sessions []LiveSession `json:"sessions"`
}

// Status describes the worktree that holds dir or, outside any, all known ones. It changes nothing.
func (e *Engine) Status(ctx context.Context, dir string) ([]Status, error) {
	j, err := e.jobForStatus(dir)
	if err != nil {
		return nil, err
	}
	sessions := e.state.SeenSince(time.Now().Add(-silenceLimit))
	statuses := []Status{}
	for _, w := range j.worktrees {
		status := w.newStatus(sessions)
		if err := w.describe(ctx, &status); err != nil && len(j.worktrees) == 1 {
			return nil, err
		} else if err != nil {
			w.note(Problem, "cannot be read: %s", phrase.ErrorText(err))
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func (e *Engine) jobForStatus(dir string) (*job, error) {
	j, _, err := e.jobByHand(dir)
	if errors.Is(err, ErrNotWorktree) {
		j, err = e.newJob(dir), nil
		for _, top := range e.state.Worktrees() {
			if repo, ok := e.opts.Git.Open(top); ok && e.checkEnabled(top) == nil {
				j.in(repo)
			}
		}
	}
	return j, err
}

func (w *worktree) newStatus(sessions []*ledger.Session) Status {
	return Status{Report: w.report, Turns: []PendingTurn{}, Queued: []ledger.Path{}, Unpushed: []git.ID{}, Sessions: liveIn(w.repo.Top, sessions)}
}

func (w *worktree) describe(ctx context.Context, status *Status) error {
	w.store.Rehearse()
	if err := w.describeBranch(ctx); err != nil {
		return err
	}
	l, _, err := w.settle(ctx)
	if err != nil {
		return err
	}
	// What a person has taken over is no longer news.
	w.report.Notes = nil
	if _, err := os.Stat(string(l.SetAside)); err == nil {
		w.note(Problem, "%s", w.damageNote(string(l.SetAside)))
	}
	if l.FetchProblem != "" {
		w.note(Notice, "%s", l.FetchProblem)
	}
	if len(l.Claims)+len(l.Withheld) > 0 {
		if err := w.describeFiles(ctx, l, status); err != nil {
			return err
		}
	}
	if err := w.describeCommits(ctx, l, status); err != nil {
		return err
	}
	status.Turns = append(status.Turns, claims.Pending(l)...)
	for _, turn := range status.Turns {
		if turn.State == ledger.Unfinished {
			w.note(Problem, "a turn of %s did not finish, so its work waits for that session's next, if it has one\nhint: %s", phrase.Show(turn.Session), w.hints().FlushAll())
		}
	}
	if !w.report.NeedsPerson && (len(status.Queued) > 0 || l.Intent != nil) {
		w.note(Problem, "finished work has not been published yet\nhint: unless a turn end is at it now, run: %s", w.hints().For("flush"))
	}
	return nil
}

// describeFiles lists held and queued files, and drops from l those that are no longer dirty.
func (w *worktree) describeFiles(ctx context.Context, l *ledger.Ledger, status *Status) error {
	now, err := w.repo.Status(ctx)
	if err != nil {
		return err
	}
	dirty := ledger.ByPath[bool]{}
	for _, file := range now.Dirty {
		dirty[file.Path] = true
	}
	maps.DeleteFunc(l.Claims, func(path string, _ *ledger.Claim) bool { return !dirty[path] })
	byReason := map[hold.Reason][]string{}
	for _, path := range dirty.Paths() {
		switch claim, withheld := l.Claims[path], l.Withheld[path]; {
		case withheld != nil && (claim == nil || claim.Hold == nil):
			w.reportHeld(path, hold.New(hold.Reason(withheld.Reason), withheld.Detail))
		case claim == nil || claims.CommittingTurn(l, claim) == nil:
		case claim.Hold == nil:
			status.Queued = append(status.Queued, ledger.Path(path))
		default:
			reason := hold.Reason(claim.Hold.Reason)
			w.reportHeld(path, hold.New(reason, claim.Hold.Detail))
			byReason[reason] = append(byReason[reason], path)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		w.note(Problem, "%s held as %s\nhint: %s", phrase.Count(len(byReason[reason]), "file"), reason, scan.Redact(hold.Remedy(reason, byReason[reason], w.hints())))
	}
	return nil
}

// describeCommits lists unpushed commits, and drops from l those that people have pushed or rewritten.
func (w *worktree) describeCommits(ctx context.Context, l *ledger.Ledger, status *Status) error {
	waiting, stuck := map[string][]git.ID{}, false
	for _, commit := range l.Unpushed() {
		if commit.Branch == "" {
			continue
		}
		if _, listed := waiting[commit.Branch]; !listed {
			to, _, err := w.pushTarget(ctx, commit.Branch)
			if err != nil {
				return err
			}
			o, err := w.unpushed(ctx, commit.Branch, to, maxOutgoing)
			if err != nil {
				return err
			}
			waiting[commit.Branch] = git.IDs(o.commits)
		}
		if !slices.Contains(waiting[commit.Branch], commit.ID) {
			l.Forget(commit.Branch, commit.ID)
			continue
		}
		status.Unpushed = append(status.Unpushed, commit.ID)
		stuck = stuck || !commit.Local && l.AllFinished(commit.Turns)
	}
	if claims.ForgetSolvedProblem(l); l.PushProblem != nil {
		w.report.PushFailure = protect.Class(l.PushProblem.Class)
		w.note(Problem, "%s", l.PushProblem.Text)
	} else if stuck {
		w.note(Problem, "%s not pushed yet\nhint: %s", phrase.Count(len(status.Unpushed), "commit"), w.hints().For("flush"))
	}
	return nil
}
