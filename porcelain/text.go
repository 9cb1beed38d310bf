package porcelain

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxListed  = 5
	maxExcerpt = 500
)

// show keeps a name from being read as anything but a name, by a terminal or a model.
func show(name string) string { return ledger.Path(name).Printable() }

// list names the first few paths and counts the rest.
func list(paths []string) string {
	var shown []string
	for _, path := range paths[:min(len(paths), maxListed)] {
		shown = append(shown, show(path))
	}
	if more := len(paths) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func shellWord(word string) string {
	if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return quoted
	}
	return strconv.Quote(word)
}

// pathArguments writes paths for a command that a person is to paste.
func pathArguments(paths []string) string {
	if len(paths) > maxListed {
		return "PATH..."
	}
	words := make([]string, len(paths))
	for i, path := range paths {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		words[i] = shellWord(path)
	}
	return strings.Join(words, " ")
}

// excerpt makes another program's words fit for a note: on one line, short,
// quoted, and without credentials or control characters.
func excerpt(lines ...string) string {
	return `"` + strings.ReplaceAll(oneLine(strings.Join(lines, "\n")), `"`, `'`) + `"`
}

func oneLine(text string) string {
	text = scan.Redact(withoutEscapes(text))
	words := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " "))
	if len(words) > maxExcerpt {
		// A hook gives its verdict at either end.
		words = []rune(string(words[:maxExcerpt/2]) + " … " + string(words[len(words)-maxExcerpt/2:]))
	}
	return string(words)
}

// withoutEscapes removes terminal colour codes, which could split a token and hide it from redaction.
func withoutEscapes(text string) string {
	parts := strings.Split(text, "\x1b[")
	for i := 1; i < len(parts); i++ {
		if end := strings.IndexFunc(parts[i], unicode.IsLetter); end >= 0 {
			parts[i] = parts[i][end+1:]
		}
	}
	return strings.Join(parts, "")
}
