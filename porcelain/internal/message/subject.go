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
		"where SUBJECT says what changed in at most 72 characters, " + manner + ". " +
		"Where the reason is not plain from that, add one more line, Why: REASON."
}

// FromReply returns the subject on a reply's last line of the form "Commit: SUBJECT", or "".
func FromReply(reply string) string {
	last := ""
	for line := range strings.Lines(reply) {
		if text, ok := labelled(line, subjectLabel); ok {
			last = text
		}
	}
	if last == "SUBJECT" {
		return ""
	}
	return cut(cleaned(last), maxSubject)
}

const subjectLabel, reasonLabel = "commit:", "why:"

// labelled returns what follows a label on a line. Models like to set the line, or its label, in Markdown.
func labelled(line, label string) (text string, ok bool) {
	line = unwrapped(strings.TrimLeft(strings.TrimSpace(line), "\ufeff-># "))
	bare := strings.TrimLeft(line, "*_")
	if len(bare) < len(label) || !strings.EqualFold(bare[:len(label)], label) {
		return "", false
	}
	return unwrapped(strings.TrimSpace(strings.TrimPrefix(bare[len(label):], line[:len(line)-len(bare)]))), true
}

// FromPrompt returns a prompt's first line as a subject, or "".
func FromPrompt(prompt string) string {
	line, _, _ := strings.Cut(strings.TrimLeft(prompt, "\ufeff \t\r\n"), "\n")
	return cut(cleaned(line), maxSubject)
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

// cleaned makes a line safe to store and show. One with a secret in it becomes "".
func cleaned(line string) string {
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
	return line
}

// cut shortens a line at a word, or anywhere in text without spaces.
func cut(line string, length int) string {
	letters := []rune(line)
	if len(letters) <= length {
		return line
	}
	for end, letter := range slices.Backward(letters[:length+1]) {
		if letter == ' ' && end >= shortestCut {
			return strings.TrimRight(string(letters[:end]), ",;: ")
		}
	}
	return string(letters[:length])
}

// A cut leaves at least a type and one letter.
const shortestCut = len("refactor: x")
