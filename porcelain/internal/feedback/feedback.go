// Package feedback asks a forge for a task's checks and comments, makes them safe to read, and tells each session of them once.
package feedback

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// When one mistake fails a whole matrix of jobs, a few of their logs say it all.
const maxLogs = 5

// Listener follows the review of the task that is checked out.
type Listener struct {
	Tasks    *task.Watcher
	Session  *session.Current
	Reporter *report.Reporter
	// Redact masks secrets in other people's text.
	Redact func(string) string
	// Reviewers are logins whose comments count, whatever the forge says of them.
	Reviewers []string

	// client serves all the questions of a wait.
	client forge.Forge
}

// Answer is what the forge has just said of a task.
type Answer struct {
	Request forge.PullRequest
	ledger.Feedback
}

// Listen is the part of a turn's fetch that nobody waits for. A failure of the forge is told once.
func (l *Listener) Listen(ctx context.Context) error {
	started := time.Now()
	_, err := l.Ask(ctx)
	l.Tasks.TellFailure("the checks and comments of the pull request could not be read", err)
	return errors.Join(l.Tell(ctx, started), l.Tasks.Describe(ctx))
}

// Ask records the checks and the comments of the current task. If only one of the two can be read, it records that one.
// The answer is zero for a task that has no request, or is over.
func (l *Listener) Ask(ctx context.Context) (answer Answer, err error) {
	c, theirs, err := l.Tasks.RecordPushed(ctx)
	if err != nil || c.Request.Number == 0 || c.Pushed == "" || c.Over() {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, l.Tasks.Timeout)
	defer cancel()
	if l.client == nil {
		_, l.client, err = l.Tasks.Client(ctx, c.Base, c.Head.Branch)
		if err != nil {
			return answer, err
		}
	}
	answer.Feedback = ledger.Feedback{Asked: time.Now(), Commit: cmp.Or(theirs, c.Pushed), Pushed: c.Pushed}
	answer.Request, err = l.client.Get(ctx, c.Request.Number)
	if err != nil {
		return Answer{}, err
	}
	if answer.Request.State.IsOver() {
		return answer, nil
	}
	clean, before := cleaner{l.Redact, l.Reviewers}, c.Request.Feedback
	if before.Commit != answer.Commit {
		before.Checks = nil
	}
	checks, checksErr := l.client.Checks(ctx, answer.Request, answer.Commit)
	comments, commentsErr := l.client.Comments(ctx, answer.Request)
	answer.Checks, answer.Comments = before.Checks, before.Comments
	if commentsErr == nil {
		answer.Comments = clean.comments(comments)
	}
	if checksErr == nil {
		answer.Checks = l.withLogs(ctx, clean, checks, before.Checks)
	}
	return answer, errors.Join(cmp.Or(checksErr, commentsErr), l.Tasks.Change(ctx, c.Head.Branch, func(task *ledger.Task) {
		if isLatest := !task.Request.Feedback.Asked.After(answer.Asked) || task.Request.Feedback.Asked.After(time.Now()); isLatest {
			task.Request.Feedback = answer.Feedback
		}
	}))
}

// withLogs fetches the log of each failed check once. Without one, what the check says of itself must do.
func (l *Listener) withLogs(ctx context.Context, clean cleaner, checks []forge.Check, known []ledger.ForgeCheck) (cleaned []ledger.ForgeCheck) {
	for i, raw := range mostUrgentFirst(checks) {
		check := clean.check(raw)
		same := slices.IndexFunc(known, func(k ledger.ForgeCheck) bool { return k.Name == check.Name && k.URL == check.URL && k.Log != "" })
		switch {
		case check.State != ledger.CheckFailed, i >= maxLogs:
		case same >= 0:
			check.Log = known[same].Log
		default:
			if log, err := l.client.Log(ctx, raw); err != nil {
				l.Reporter.Log("could not read the log of a check: " + phrase.ErrorText(err))
			} else {
				check.Log = clean.log(cmp.Or(log, raw.Summary))
			}
		}
		cleaned = append(cleaned, check)
	}
	return cleaned
}
