package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Status writes how each worktree stands.
func Status(w Writer, statuses []porcelain.Status) {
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
		for _, session := range status.Sessions {
			parentListed := slices.ContainsFunc(status.Sessions, func(s porcelain.LiveSession) bool { return s.Name == session.Parent })
			if session.Parent == "" || !parentListed {
				row(plain, "session", "%s", describeSession(session))
			}
			for _, child := range status.Sessions {
				if child.Parent == session.Name {
					row(plain, "", "  %s", describeSession(child))
				}
			}
		}
		for _, note := range status.Notes {
			_, text, _ := strings.Cut(note.Text, ": ")
			fmt.Fprintf(w.Out, "  %s\n", indent(w.withHints(text), "  "))
		}
	}
}

func describeSession(session porcelain.LiveSession) string {
	if session.Parent == "" {
		return Name(session.Name) + ": " + session.Activity
	}
	return fmt.Sprintf("%s (%s): %s", Name(session.Name), strings.TrimSuffix("sub-agent, "+session.Role, ", "), session.Activity)
}
