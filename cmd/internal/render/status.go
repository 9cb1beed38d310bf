package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/when"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Status writes how each worktree stands.
func Status(w Writer, statuses []porcelain.Status, now time.Time) {
	if len(statuses) == 0 {
		fmt.Fprintln(w.Out, "hermes-git has not worked in any worktree yet")
	}
	for i, status := range statuses {
		if i > 0 {
			fmt.Fprintln(w.Out)
		}
		fmt.Fprintf(w.Out, "%s: on %s, %d ahead, %d behind\n", Name(status.Path), cmp.Or(Name(status.Branch), "no branch"), status.Ahead, status.Behind)
		row := func(c colour, label, format string, args ...any) {
			fmt.Fprintf(w.Out, "  %s%s\n", w.paint(c, fmt.Sprintf("%-11s", label)), fmt.Sprintf(format, args...))
		}
		if status.Flow == porcelain.PRFlow {
			row(plain, "flow", "%s", status.Flow)
		}
		if status.Base != "" {
			row(plain, "task", "%s, to be merged into %s", Name(status.Branch), Name(status.Base))
		}
		if status.PullRequest != "" {
			row(plain, "review at", "%s", Name(status.PullRequest))
		}
		feedbackRows(ledger.Feedback{Checks: status.Checks, Comments: status.Comments}, row)
		for _, held := range status.Held {
			row(red, "held", "%s (%s): %s", Name(held.Path), held.Reason, held.Detail)
		}
		for _, path := range status.Queued {
			row(yellow, "queued", "%s", Name(path))
		}
		for _, turn := range status.Turns {
			for _, path := range turn.Paths {
				row(yellow, string(turn.State), "%s, in a turn of %s", Name(path), Name(turn.Session))
			}
		}
		for _, id := range status.Unpushed {
			row(yellow, "unpushed", "%s", id.Short())
		}
		if check := status.Check; check != nil {
			row(yellow, "check", "running for %s, since %s", check.Commit.Short(), check.Started.Local().Format(time.TimeOnly))
		}
		if status.PushFailure != "" {
			row(red, "last push", "failed (%s)", status.PushFailure)
		}
		working := slices.DeleteFunc(slices.Clone(status.Sessions), func(s porcelain.LiveSession) bool { return s.Idle })
		for _, session := range working {
			parentListed := slices.ContainsFunc(working, func(s porcelain.LiveSession) bool { return s.Name == session.Parent })
			if session.Parent == "" || !parentListed {
				row(plain, "session", "%s", describeSession(session, now))
			}
			for _, child := range working {
				if child.Parent == session.Name {
					row(plain, "", "  %s", describeSession(child, now))
				}
			}
		}
		for _, note := range status.Notes {
			_, text, _ := strings.Cut(note.Text, ": ")
			fmt.Fprintf(w.Out, "  %s\n", indent(w.withHints(text), "  "))
		}
	}
}

// describeSession names the agent, and leaves the session's long id to --json.
func describeSession(session porcelain.LiveSession, now time.Time) string {
	who := Name(session.Host)
	if session.Parent != "" {
		who += " sub-agent"
	}
	if session.Role != "" {
		who += " (" + Name(session.Role) + ")"
	}
	if session.Task != "" {
		who += " on " + Name(session.Task)
	}
	return fmt.Sprintf("%s, %s: %s", who, when.Ago(session.Seen, now), session.Activity)
}
