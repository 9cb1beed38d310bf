// Package message writes commit messages. It does no I/O.
package message

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

const maxPathsInMessage = 1000

const maxSubject = 72

// Default lists the paths under a subject. In the subject, which may be empty, {files} stands for their name or number.
func Default(subject string, paths []string) string {
	subject = strings.ReplaceAll(cmp.Or(strings.TrimSpace(subject), "update {files}"), "{files}", phrase.Files(paths))
	if len(paths) == 1 && !strings.Contains(paths[0], "/") && strings.Contains(subject, phrase.Show(paths[0])) {
		return subject
	}
	lines := []string{subject, ""}
	for _, path := range paths[:min(len(paths), maxPathsInMessage)] {
		// A file's name must not pass for a trailer, or for the start of a patch.
		if isTrailer(path) || strings.HasPrefix(path, "---") {
			lines = append(lines, fmt.Sprintf("%q", path))
		} else {
			lines = append(lines, phrase.Show(path))
		}
	}
	if more := len(paths) - maxPathsInMessage; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// Imperative names the files while they fit, and counts them after that.
func Imperative(changes []git.Change) string {
	verb, names := "Update", make([]string, len(changes))
	if !slices.ContainsFunc(changes, func(c git.Change) bool { return c.Old.Exists() }) {
		verb = "Add"
	} else if !slices.ContainsFunc(changes, func(c git.Change) bool { return c.New.Exists() }) {
		verb = "Remove"
	}
	for i, change := range changes {
		names[i] = phrase.Show(path.Base(change.Path))
	}
	if subject := verb + " " + strings.Join(names, ", "); len(subject) <= maxSubject {
		return subject
	}
	return verb + " " + phrase.Count(len(changes), "file")
}

// WithTrailers adds a trailer for each session. They join a block of trailers that the
// message already ends with, since git reads only the last paragraph.
func WithTrailers(message string, sessions []string) string {
	if len(sessions) == 0 {
		return message + "\n"
	}
	start := strings.LastIndex(message, "\n\n")
	joins := start >= 0
	for line := range strings.Lines(strings.TrimSpace(message[max(start, 0):])) {
		joins = joins && isTrailer(line)
	}
	if !joins {
		message += "\n"
	}
	for _, session := range sessions {
		message += "\nAgent-Session: " + phrase.Show(session)
	}
	return message + "\n"
}

func isTrailer(line string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && key != "" && !strings.ContainsFunc(key, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
