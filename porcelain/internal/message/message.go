// Package message writes commit messages. It does no I/O.
package message

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

const maxPathsInMessage = 1000

const maxSubject = 72

// commitlint refuses a longer line in a body.
const maxLine = 100

// Configured writes the user's subject, in which {files} stands for the paths' name or number.
func Configured(subject string, paths []string) string {
	return strings.ReplaceAll(strings.TrimSpace(subject), "{files}", phrase.Files(paths))
}

// Default is the subject of a commit that nobody has named.
func Default(style Style, paths []string) string {
	subject := "update " + phrase.Files(paths)
	if typed := style.Apply(subject, paths); strings.HasSuffix(typed, subject) {
		return typed
	}
	return style.Apply("update "+phrase.Count(len(paths), "file"), paths)
}

// WithPaths lists the paths under a subject, unless that says it all.
func WithPaths(subject string, paths []string) string {
	if len(paths) == 1 && !strings.Contains(paths[0], "/") && strings.Contains(subject, phrase.Quote(paths[0])) {
		return subject
	}
	lines := []string{subject, ""}
	for _, path := range paths[:min(len(paths), maxPathsInMessage)] {
		lines = append(lines, listed(path))
	}
	if more := len(paths) - maxPathsInMessage; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func listed(path string) string {
	if passesForMore(path) {
		return shortened(fmt.Sprintf("%q", path))
	}
	return shortened(phrase.Quote(path))
}

// passesForMore reports whether git would take a line of a body for a trailer, or for the start of a patch.
func passesForMore(line string) bool { return isTrailer(line) || strings.HasPrefix(line, "---") }

// shortened keeps the end of a long path, where the file's name is.
func shortened(path string) string {
	const gap = "..."
	if len(path) <= maxLine {
		return path
	}
	return gap + strings.ToValidUTF8(path[len(path)-maxLine+len(gap):], "")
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
		names[i] = phrase.Quote(path.Base(change.Path))
	}
	if subject := verb + " " + strings.Join(names, ", "); len(subject) <= maxSubject {
		return subject
	}
	return verb + " " + phrase.Count(len(changes), "file")
}

// WithTrailers adds a trailer for each session and turn. They join a block of trailers that
// the message already ends with, since git reads only the last paragraph.
func WithTrailers(message string, sessions, turns []string) string {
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
		trailer := sessionTrailer + phrase.Quote(session)
		message += "\n" + strings.ToValidUTF8(trailer[:min(len(trailer), maxLine)], "")
	}
	for _, turn := range turns {
		message += "\n" + turnTrailer + turn
	}
	return message + "\n"
}

const (
	sessionTrailer = "Agent-Session: "
	turnTrailer    = "Agent-Turn: "
)

// Trailers reads back what WithTrailers wrote. A squash merge has those of several messages, which git's own indents.
func Trailers(message string) (sessions, turns []string) {
	for line := range strings.Lines(message) {
		line = strings.TrimSpace(line)
		if session, ok := strings.CutPrefix(line, sessionTrailer); ok {
			sessions = lists.AppendNew(sessions, session)
		} else if turn, ok := strings.CutPrefix(line, turnTrailer); ok {
			turns = lists.AppendNew(turns, turn)
		}
	}
	return sessions, turns
}

func isTrailer(line string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && key != "" && !strings.ContainsFunc(key, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
