package feedback

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	// Where no check has appeared this long after a push, there is none.
	checksAppearWithin          = time.Minute
	shortestPause, longestPause = time.Second, 10 * time.Second
)

var errStillWaiting = errors.New("the time is up")

// Wait returns once the current task's checks have ended, it has a comment that is not among the known ones, or it is over.
// It asks at least once, and sits out a forge that is unavailable.
func (l *Listener) Wait(ctx context.Context, known []ledger.Comment, deadline time.Time) error {
	meter, started := l.Reporter.Meter, time.Now()
	defer meter.Show(report.Progress{})
	for {
		answer, failure := l.Ask(ctx)
		c, err := l.Tasks.Current(ctx)
		if err != nil {
			return err
		}
		if failure != nil && !errors.Is(failure, forge.ErrUnavailable) {
			return failure
		}
		awaited := "the forge"
		if failure == nil {
			awaited = answer.awaited(known, time.Since(c.PushedAt))
		}
		if awaited == "" {
			return nil
		}
		left := time.Until(deadline)
		if left <= 0 {
			return errors.Join(fmt.Errorf("%w while waiting for %s", errStillWaiting, awaited), failure)
		}
		meter.Show(report.Progress{Doing: fmt.Sprintf("%s: waiting for %s", time.Since(started).Round(time.Second), awaited)})
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(time.Since(started)/10, shortestPause), longestPause, left)):
		}
		// Someone else's push has checks of its own.
		if failure == nil && answer.Request.Head != answer.Commit {
			if err := l.Tasks.Look(ctx); err != nil {
				return err
			}
		}
	}
}

// awaited words what there is still to wait for, or is "".
func (a Answer) awaited(known []ledger.Comment, sincePush time.Duration) string {
	hasNewComment := slices.ContainsFunc(a.Comments, func(comment ledger.Comment) bool {
		return !slices.ContainsFunc(known, func(k ledger.Comment) bool { return k.ID == comment.ID })
	})
	switch pending := len(a.ChecksIn(ledger.CheckPending)); {
	case a.Request.Number == 0, a.Request.State.IsOver(), hasNewComment:
		return ""
	case pending > 0:
		return fmt.Sprintf("%d of %s", pending, phrase.Count(len(a.Checks), "check"))
	case len(a.Checks) == 0 && sincePush >= 0 && sincePush < checksAppearWithin:
		return "a check to start"
	}
	return ""
}

// Unfinished words the failure of an Ask or a Wait.
func Unfinished(err error, hints phrase.Hints) report.Message {
	if errors.Is(err, errStillWaiting) {
		return report.Problemf("%s", phrase.OneLine(err.Error())).Hint("to go on waiting, run: " + hints.Command("task wait"))
	}
	return report.Problemf("could not ask the forge, so this is what was last learned: %s", phrase.ErrorText(err)).Hint(hints.Command("doctor"))
}

// Verdict says what is to be mended in a task, if anything.
func Verdict(view task.View, hints phrase.Hints) (verdict report.Message, fails bool) {
	var faults []string
	var remedy string
	if failed := len(ledger.Feedback{Checks: view.Checks}.ChecksIn(ledger.CheckFailed)); failed > 0 {
		faults = append(faults, phrase.Count(failed, "failed check"))
	}
	if len(view.Comments) > 0 {
		faults, remedy = append(faults, phrase.Count(len(view.Comments), "unresolved comment")), "a comment stays until it is resolved on the forge"
	}
	if view.Conflict && !view.State.IsOver() {
		faults, remedy = append(faults, "a conflict with "+phrase.Quote(string(view.Target))), "to merge it in, run: "+hints.Command("resolve")
	}
	if view.State == ledger.Local {
		faults, remedy = append(faults, "no pull request"), "to open one, run: "+hints.Command("task ready")
	}
	return report.Problemf("%s has %s", phrase.Quote(string(view.Branch)), strings.Join(faults, " and ")).Hint(remedy), len(faults) > 0
}
