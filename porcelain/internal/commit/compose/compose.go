// Package compose picks a commit's message. It asks git and the user's command, and leaves the wording to package message.
package compose

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Options are the settings that bear on a message.
type Options struct {
	// Subject replaces the default one, and Command prints the whole message.
	Subject, Command string
	// Suggested picks a subject from a turn's conversation.
	Suggested func(ledger.Subjects) (subject, reason string)
	// FollowHistory takes the style of subjects from the latest commits too.
	FollowHistory bool
	Trailer       bool
	Timeout       time.Duration
}

// Composer writes the messages of one worktree's commits.
type Composer struct {
	Options
	Tree     *worktree.Locked
	Screener *screen.Screener
	Reporter *report.Reporter

	refusedSubjects []string
}

// Work is what a message is to describe.
type Work struct {
	// Given is the message that was passed with -m.
	Given string
	Turns []*ledger.Turn
	Paths []string
	// Shares counts the paths that each turn has work in.
	Shares map[ledger.TurnID]int
	// Index has the work staged over Head.
	Index     *git.Repo
	Head      git.ID
	Listeners []ledger.SessionKey
}

// byShare puts first the turn that says most of a commit. On a tie that is the earliest, which the others only mend.
func (w Work) byShare() []*ledger.Turn {
	return slices.SortedFunc(slices.Values(w.Turns), func(a, b *ledger.Turn) int {
		return cmp.Or(cmp.Compare(w.Shares[b.ID], w.Shares[a.ID]), a.Ended.Compare(b.Ended))
	})
}

// Message is a commit's whole message.
type Message struct {
	Text string
	// Suggestion is the agent's or the prompt's subject, if Text has that.
	Suggestion string
}

// Compose prefers the given message, then the user's command's, then a subject over its reason or the paths.
func (c *Composer) Compose(ctx context.Context, work Work, policy *scan.Scanner) (m Message, err error) {
	text := strings.TrimSpace(work.Given)
	if text == "" && c.Command != "" {
		if text, err = c.askCommand(ctx, work, policy); err != nil {
			c.Reporter.Tell(work.Listeners, report.Noticef("GIT_HOOK_COMMIT_MSG_CMD failed, so the commit has the default message: %s", phrase.ErrorText(err)).
				Hint(c.Reporter.Hints.Command("doctor")).Once("message command"))
		}
	}
	if text == "" {
		var reason string
		m.Suggestion, reason = c.suggestion(policy, work.byShare())
		subject, err := c.subject(ctx, work.Head, m.Suggestion, work.Paths)
		if err != nil {
			return Message{}, err
		}
		text = message.WithPaths(subject, work.Paths)
		if reason != "" {
			text = message.WithReason(subject, reason)
		}
	}
	var sessions, turns []string
	if c.Trailer {
		for _, turn := range work.Turns {
			sessions = lists.AppendNew(sessions, turn.Name)
			turns = lists.AppendNew(turns, string(timeline.IDOf(c.Tree.Repo, turn.Recorded())))
		}
	}
	m.Text = message.WithTrailers(text, sessions, turns)
	return m, nil
}

func (c *Composer) askCommand(ctx context.Context, work Work, policy *scan.Scanner) (string, error) {
	patch, err := work.Index.StagedPatch(ctx, work.Head)
	if err != nil {
		return "", err
	}
	ctx, end := c.Reporter.Step(ctx, c.Timeout, "waiting for the commit message")
	defer end()
	text, err := c.Tree.Repo.Shell(ctx, c.Command, patch)
	if err != nil {
		return "", err
	}
	text = strings.TrimSpace(strings.ReplaceAll(text, "\x00", ""))
	if secret, err := screen.SecretInMessage(policy, text); err != nil || secret != "" {
		return "", cmp.Or(err, errors.New(secret))
	}
	return text, nil
}
