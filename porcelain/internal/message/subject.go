package message

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

// A line is scanned well past where it is cut, so that the cut cannot hide a secret's start.
const longestScanned = 4096

// Request asks a model for subjects. Hermes' adapter looks for the words "Commit: SUBJECT" in a conversation.
func Request(style Style) string {
	manner := "in the style of this repository's commits"
	if style.Conventional {
		manner = `as a conventional commit in lower case, such as "fix: round totals half up"`
	}
	return "Each turn's changes are committed for you. End every reply in which you changed files with one line, Commit: SUBJECT, " +
		"where SUBJECT says what changed in at most 72 characters, " + manner + "."
}

// FromReply returns the subject on a reply's last line of the form "Commit: SUBJECT", or "".
func FromReply(reply string) string {
	const label = "commit:"
	last := ""
	for line := range strings.Lines(reply) {
		// Models like to set the line, or its label, in Markdown.
		line = unwrapped(strings.TrimLeft(strings.TrimSpace(line), "\ufeff-># "))
		bare := strings.TrimLeft(line, "*_")
		if len(bare) >= len(label) && strings.EqualFold(bare[:len(label)], label) {
			last = strings.TrimPrefix(bare[len(label):], line[:len(line)-len(bare)])
		}
	}
	if subject := fit(unwrapped(strings.TrimSpace(last))); subject != "SUBJECT" {
		return subject
	}
	return ""
}

// FromPrompt returns a prompt's first line as a subject, or "".
func FromPrompt(prompt string) string {
	line, _, _ := strings.Cut(strings.TrimLeft(prompt, "\ufeff \t\r\n"), "\n")
	return fit(line)
}

// unwrapped takes off quotes or emphasis that enclose the whole text.
func unwrapped(text string) string {
	for _, mark := range []string{"**", "`", `"`, "*"} {
		inner, opens := strings.CutPrefix(text, mark)
		if inner, closes := strings.CutSuffix(inner, mark); opens && closes && !strings.Contains(inner, mark) {
			text = inner
		}
	}
	return text
}

// fit makes a line safe to store and show. One with a secret in it becomes "".
func fit(line string) string {
	line = strings.ToValidUTF8(line[:min(len(line), longestScanned)], "")
	line = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		} else if !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, phrase.WithoutEscapes(line))
	if line = strings.Join(strings.Fields(line), " "); scan.Redact(line) != line {
		return ""
	}
	return cut(line)
}

// cut shortens a subject at a word, or anywhere in text without spaces.
func cut(subject string) string {
	letters := []rune(subject)
	if len(letters) <= maxSubject {
		return subject
	}
	for end, letter := range slices.Backward(letters[:maxSubject+1]) {
		if letter == ' ' && end >= shortestCut {
			return strings.TrimRight(string(letters[:end]), ",;: ")
		}
	}
	return string(letters[:maxSubject])
}

// A cut leaves at least a type and one letter.
const shortestCut = len("refactor: x")
