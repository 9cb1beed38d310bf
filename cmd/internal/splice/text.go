package splice

import "strings"

const spaces = " \t\r\n"

func isSpace(c byte) bool { return strings.IndexByte(spaces, c) >= 0 }

func isBlank(s string) bool { return strings.Trim(s, spaces) == "" }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, spaces), "#") }

func substitute(text string, s span, with string) string { return text[:s.start] + with + text[s.end:] }

func insert(text string, at int, s string) string { return substitute(text, span{at, at}, s) }

func lineNumber(text string, at int) int { return strings.Count(text[:at], "\n") + 1 }

func lineStart(text string, at int) int { return strings.LastIndexAny(text[:at], "\r\n") + 1 }

// lineEnd returns the offset of the next line break, or of the end of the text.
func lineEnd(text string, at int) int {
	if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(text)
}

// previousLineEnd returns the offset of the line break before the line at the offset, or 0.
func previousLineEnd(text string, at int) int {
	return len(strings.TrimSuffix(strings.TrimSuffix(text[:lineStart(text, at)], "\n"), "\r"))
}

// lineBreak returns the line break at the offset, or "".
func lineBreak(text string, at int) string {
	for _, eol := range []string{"\r\n", "\n", "\r"} {
		if strings.HasPrefix(text[at:], eol) {
			return eol
		}
	}
	return ""
}

// indentAt returns the white space that starts the line at the offset.
func indentAt(text string, at int) string {
	line := text[lineStart(text, at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func startsLine(text string, at int) bool { return isBlank(text[lineStart(text, at):at]) }
