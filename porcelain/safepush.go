package porcelain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/review"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Confirmation is a person's answer to a Review.
type Confirmation struct {
	// ID is the Review's Confirm.
	ID string
	// Message replaces the one that the Review was given.
	Message string
	// Override is the reason for publishing despite a Blocked verdict.
	Override string
}

// ErrNotConfirmed means that a Confirmation does not cover what would be published.
var ErrNotConfirmed = errors.New("nothing was committed or pushed")

// SafePush commits exactly what a Review has shown, and pushes it with no replay.
func (e *Engine) SafePush(ctx context.Context, dir string, c Confirmation) (Review, Result, error) {
	c.Message = cmp.Or(c.Message, e.state.Message(c.ID))
	// The first look is quarantined, so that a refusal leaves no copy of anything in the repository.
	w, err := e.jobAt(dir)
	if err != nil {
		return Review{}, Result{}, err
	}
	shown, err := reviewOf(ctx, w, c.Message)
	switch {
	case err != nil:
		return shown, Result{}, err
	case !w.opts.Commit:
		return shown, Result{}, errCommitsOff
	case c.ID == "" || c.ID != shown.Confirm:
		return shown, Result{}, errStale
	case shown.Verdict == Blocked && strings.TrimSpace(c.Override) == "":
		return shown, Result{}, phrase.Problemf("%w: the verdict is BLOCKED", ErrNotConfirmed).Hint("fix the findings, or add --override and your reason")
	}
	if err := w.caller("safe-push").decide(ctx, confirming(shown)); err != nil {
		return shown, Result{}, err
	}
	j := e.newJob(dir)
	j.interactive, j.session.Sessionless = true, true
	j.overrides = overrides{pause: true, checksBefore: time.Now()}
	err = j.in(w.tree.Repo).withRepoLock(ctx, true, func(w *lockedJob) error { return w.safePush(ctx, c, shown) })
	return shown, j.result(ctx), err
}

func confirming(shown Review) Decision {
	return Decision{
		Command: "safe-push --confirm " + shown.Confirm,
		Effect:  "publish every change and unpushed commit here, for which the scan's verdict is " + string(shown.Verdict),
	}
}

var errStale error = phrase.Problemf("%w: that id is not for the present content, branch and remote", ErrNotConfirmed).Hint("run hermes-git safe-push again, and read the new report")

func (w *lockedJob) safePush(ctx context.Context, c Confirmation, shown Review) error {
	defer w.reporter.TellCommits()
	all, err := w.reviewer().Gather(ctx)
	if err != nil || all.Confirm != c.ID {
		return cmp.Or(err, errStale)
	}
	personsOwn, admitted, err := w.admitsSafePush(ctx, all)
	if err != nil || !admitted {
		return err
	}
	if shown.Verdict == Blocked {
		w.reporter.Note(report.Noticef("[OVERRIDE] publishing despite the findings: %s", phrase.Excerpt(c.Override)))
	}
	if len(all.Changes) > 0 {
		if kept, err := w.commitEverything(ctx, all, cmp.Or(strings.TrimSpace(c.Message), message.Imperative(all.Changes))); err != nil || !kept {
			return err
		}
	}
	defer w.startMaintenance(ctx)()
	if !all.Pushes {
		_, err := w.pusher().All(ctx, push.Request{KeepLocal: true})
		return err
	}
	// The confirmation covers this push. It must not let a later turn end publish a person's commits.
	request := push.Request{Confirmed: push.Confirm(all.Unpushed.Commits), OnRemote: all.OnRemote, PersonsOwn: personsOwn}
	_, err = w.pushChecked(ctx, request, func(r push.Request) (push.Outcome, error) { return w.pusher().All(ctx, r) })
	return err
}

// admitsSafePush asks before anything is committed. A person may push to a shared branch, but not a turn's work.
func (w *lockedJob) admitsSafePush(ctx context.Context, all review.Unpublished) (personsOwn, admitted bool, err error) {
	w.tasks().Reconsider(ctx)
	_, facts, factsErr := w.tasks().Standing(ctx)
	l, err := w.tree.Store.Read(ctx)
	if err = errors.Join(factsErr, err); err != nil {
		return false, false, err
	}
	isClaimed := func(change git.Change) bool { return l.Claims[change.Path] != nil }
	isATurns := func(commit git.Commit) bool {
		record := l.Commit(commit.ID, all.Head.Branch)
		return record != nil && len(record.Turns) > 0
	}
	facts.PersonsOwn = !slices.ContainsFunc(all.Changes, isClaimed) && !slices.ContainsFunc(all.Unpushed.Commits, isATurns)
	first := w.reporter.Hints.Call("propose")
	switch verdict := admit.Judge(facts); {
	case verdict == admit.Admitted:
		return facts.PersonsOwn, true, nil
	case verdict == admit.Merging:
		first = w.reporter.Hints.Call("flush")
	case verdict.NeedsAnother():
		first = phrase.SwitchToNew
	}
	w.reporter.Note(report.Problemf("%s, so nothing was committed or pushed. Run: %s", facts.Why(), w.reporter.Hints.Shell(first+" && "+w.reporter.Hints.Call("safe-push"))))
	return false, false, nil
}

func (w *lockedJob) commitEverything(ctx context.Context, all review.Unpublished, message string) (kept bool, err error) {
	staged, err := w.tree.Repo.Staged(ctx, all.Head.Commit, git.NoRenames)
	if err != nil {
		return false, err
	}
	intent := &ledger.CommitIntent{Head: all.Head, Message: message, Confirmed: true, Files: ledger.ByPath[ledger.PlannedFile]{}}
	inIndex := worktree.ByPath(staged)
	for path, change := range worktree.ByPath(all.Changes) {
		file := ledger.PlannedFile{Old: change.Old, New: change.New, IndexFrom: change.Old, IndexTo: change.New}
		if change, ok := inIndex[path]; ok {
			file.IndexFrom = change.New
		}
		file.Content, err = w.tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
		if err != nil {
			return false, err
		}
		intent.Files[path] = file
	}
	switch v, err := w.commitRunner().Commit(ctx, all.Index, intent, nil); {
	case err != nil:
		return false, err
	case v.Stale:
		return false, errStale
	case v.Failure != nil:
		w.reporter.Note(report.Problemf("nothing was committed or pushed: %s", v.Failure.Detail).
			Hint("fix that, then run: " + w.reporter.Hints.Command("safe-push")))
		return false, nil
	}
	return true, nil
}

// Uncommitted returns the top of the worktree that holds dir, if it has uncommitted changes.
func (e *Engine) Uncommitted(ctx context.Context, dir string) (top string, dirty bool) {
	repo, err := e.discover(dir)
	if err != nil {
		return "", false
	}
	status, err := repo.Status(ctx)
	return repo.Top, err == nil && len(status.Dirty) > 0
}

// Review is what SafePush would publish, and what a scan makes of it. Beside a ScanReport it has the worktree's
// Path and Branch, the remote Target, the uncommitted Files, the unpushed Commits, what has Loosened the scanner's
// settings, and the commit's Message. Confirm is bound to all of that, and is empty if there is nothing to publish.
type Review = review.Review

// Review scans all changes and unpushed commits of any repository. It changes nothing there. For an agent it puts the question to the person.
func (e *Engine) Review(ctx context.Context, dir, message string) (Review, error) {
	w, err := e.jobAt(dir)
	if err != nil {
		return Review{}, err
	}
	shown, err := reviewOf(ctx, w, message)
	if agent := e.agentCalling("safe-push", string(shown.Path)); err == nil && agent != nil && shown.Confirm != "" {
		_, err = agent.ask(ctx, confirming(shown))
	}
	return shown, err
}

// reviewOf keeps the message for the confirmation, which need not repeat it.
func reviewOf(ctx context.Context, w *worktreeJob, message string) (shown Review, err error) {
	w.dryRun()
	err = w.inQuarantine(func(w *lockedJob) error {
		all, err := w.reviewer().Gather(ctx)
		if err == nil {
			shown, err = w.reviewer().Report(ctx, all, message)
		}
		return err
	})
	if err == nil && shown.Confirm != "" && w.state.Message(shown.Confirm) != message {
		err = w.state.KeepMessage(shown.Confirm, message)
	}
	return shown, err
}
