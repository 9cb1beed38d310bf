package phrase

import (
	"errors"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

const maxExcerpt = 500

// Excerpt makes another program's words fit for a note: on one line, short,
// quoted, and without credentials or control characters.
func Excerpt(lines ...string) string {
	return `"` + strings.ReplaceAll(OneLine(strings.Join(lines, "\n")), `"`, `'`) + `"`
}

// OneLine shortens text to one line without credentials or control characters.
func OneLine(text string) string {
	text = scan.Redact(WithoutEscapes(text))
	if len(text) > maxExcerpt {
		text = gist(text)
	}
	words := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(words) > maxExcerpt {
		// A hook gives its verdict at either end.
		words = []rune(string(words[:maxExcerpt/2]) + " … " + string(words[len(words)-maxExcerpt/2:]))
	}
	return string(words)
}

// Harmless keeps a program's output whole, but for credentials and control characters.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, strings.TrimSpace(scan.Redact(WithoutEscapes(text))))
}

// WithoutEscapes removes terminal colour codes, which could split a token and hide it from redaction.
func WithoutEscapes(text string) string {
	parts := strings.Split(text, "\x1b[")
	for i := 1; i < len(parts); i++ {
		if end := strings.IndexFunc(parts[i], unicode.IsLetter); end >= 0 {
			parts[i] = parts[i][end+1:]
		}
	}
	return strings.Join(parts, "")
}

// ErrorText puts an error into a note.
func ErrorText(err error) string {
	if failure, ok := errors.AsType[*git.Error](err); ok && failure.TimedOut {
		return failure.Error()
	}
	return Excerpt(err.Error())
}

// Visible keeps a text's lines and tabs, and drops whatever a reader could not see, so that nothing hides a secret from redaction.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\t', unicode.IsPrint(r):
			return r
		case unicode.IsSpace(r) && r != '\r':
			return ' '
		}
		return -1
	}, WithoutEscapes(strings.ToValidUTF8(text, "")))
}
