package message

import (
	"slices"
	"strings"
)

const maxReason = 500

// ReasonFromReply returns the text of the line "Why: ..." that goes with a reply's subject, or "".
// It comes after the subject or just before it. Any other such line is a part of the answer.
func ReasonFromReply(reply string) string {
	var previous, reason string
	hasSubject := false
	for line := range strings.Lines(reply) {
		why, isReason := labelled(line, reasonLabel)
		if _, isSubject := labelled(line, subjectLabel); isSubject {
			hasSubject, reason = true, previous
		} else if isReason && hasSubject {
			reason = why
		}
		if strings.TrimSpace(line) != "" {
			previous = why
		}
	}
	if reason == "REASON" {
		return ""
	}
	return cut(cleaned(reason), maxReason)
}

// WithReason puts a reason under a subject. One that is too long for a line is wrapped as git's own messages are.
func WithReason(subject, reason string) string {
	lines := []string{subject, ""}
	width := maxSubject
	if len([]rune(reason)) <= maxLine-len(`""`) {
		width = maxLine
	}
	for rest := []rune(reason); len(rest) > 0; {
		end := min(len(rest), width)
		if space := strings.LastIndexByte(string(rest[:min(len(rest), width+1)]), ' '); end < len(rest) && space > 0 {
			end = len([]rune(string(rest)[:space]))
		}
		line := string(rest[:end])
		if passesForMore(line) {
			line = `"` + line + `"`
		}
		lines, rest = append(lines, line), []rune(strings.TrimLeft(string(rest[end:]), " "))
	}
	return strings.Join(lines, "\n")
}

// ReasonIn returns the first paragraph of a commit's body on one line, unless that is the list of its paths, or trailers.
func ReasonIn(message string, paths []string) string {
	_, body, _ := strings.Cut(strings.ReplaceAll(message, "\r\n", "\n"), "\n\n")
	paragraph, _, _ := strings.Cut(strings.TrimSpace(body), "\n\n")
	if reason, ok := labelled(paragraph, reasonLabel); ok {
		return cut(cleaned(reason), maxReason)
	}
	lines := strings.Split(paragraph, "\n")
	isProse := slices.ContainsFunc(lines, func(line string) bool { return !isTrailer(line) })
	// A hook may have taken a file or two out of the commit.
	start := lines[:min(len(lines), 3)]
	if !isProse || slices.ContainsFunc(paths, func(path string) bool { return slices.Contains(start, listed(path)) }) {
		return ""
	}
	return cut(cleaned(paragraph), maxReason)
}
