package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
)

// Status writes how each worktree stands.
func Status(w io.Writer, statuses []porcelain.Status) {
	if len(statuses) == 0 {
		fmt.Fprintln(w, "hermes-git has not worked in any worktree yet")
	}
	for i, status := range statuses {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "%s: on %s, %d ahead, %d behind\n", Name(status.Path), cmp.Or(Name(status.Branch), "no branch"), status.Ahead, status.Behind)
		row := func(label, format string, args ...any) {
			fmt.Fprintf(w, "  %-11s%s\n", label, fmt.Sprintf(format, args...))
		}
		for _, held := range status.Held {
			row("held", "%s (%s): %s", Name(held.Path), held.Reason, held.Detail)
		}
		for _, path := range status.Queued {
			row("queued", "%s", Name(path))
		}
		for _, turn := range status.Turns {
			for _, path := range turn.Paths {
				row(string(turn.State), "%s, in a turn of %s", Name(path), Name(turn.Session))
			}
		}
		for _, id := range status.Unpushed {
			row("unpushed", "%s", id.Short())
		}
		if status.PushFailure != "" {
			row("last push", "failed (%s)", status.PushFailure)
		}
		for _, session := range status.Sessions {
			parentListed := slices.ContainsFunc(status.Sessions, func(s porcelain.LiveSession) bool { return s.Name == session.Parent })
			if session.Parent == "" || !parentListed {
				row("session", "%s", describeSession(session))
			}
			for _, child := range status.Sessions {
				if child.Parent == session.Name {
					row("", "  %s", describeSession(child))
				}
			}
		}
		for _, note := range status.Notes {
			_, text, _ := strings.Cut(note.Text, ": ")
			fmt.Fprintf(w, "  %s\n", indent(text, "  "))
		}
	}
}

func describeSession(session porcelain.LiveSession) string {
	if session.Parent == "" {
		return Name(session.Name) + ": " + session.Activity
	}
	return fmt.Sprintf("%s (%s): %s", Name(session.Name), strings.TrimSuffix("sub-agent, "+session.Role, ", "), session.Activity)
}
