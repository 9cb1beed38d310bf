// Package render writes results for people and for programs.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// JSON writes one value on one line.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Name keeps a file's or a session's name from acting on the terminal.
func Name[T ~string](name T) string { return ledger.Path(name).Printable() }

// Error is an error's text, which may quote git, without credentials or control characters.
func Error(err error) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, scan.Redact(err.Error()))
}

// Notes writes a result's notes: problems to one place, and the rest to another.
func Notes(news, problems Writer, result porcelain.Result) {
	for _, report := range result.Worktrees {
		for _, note := range report.Notes {
			if note.Kind == porcelain.Problem {
				problems.Say(note.Text)
			} else {
				news.Say(note.Text)
			}
		}
	}
}

// LogEntry writes one entry of the log.
func LogEntry(w io.Writer, entry ledger.Entry) {
	session := ""
	if entry.Session != "" {
		session = "[" + Name(entry.Session) + "] "
	}
	fmt.Fprintf(w, "%s %s%s\n", entry.Time.Local().Format("2006-01-02 15:04:05"), session, indent(entry.Text, "    "))
}

// Checks writes the outcome of `doctor`.
func Checks(w Writer, checks []porcelain.Diagnosis) {
	colours := map[porcelain.Level]colour{porcelain.OK: green, porcelain.Warning: yellow, porcelain.Failure: red}
	for _, check := range checks {
		fmt.Fprintf(w.Out, "%s %s: %s\n", w.paint(colours[check.Level], fmt.Sprintf("%-8s", check.Level)), check.Name, indent(check.Detail, "         "))
		if check.Level != porcelain.OK {
			fmt.Fprintf(w.Out, "         fix: %s\n", check.Fix)
		}
	}
}

func indent(text, margin string) string { return strings.ReplaceAll(text, "\n", "\n"+margin) }
