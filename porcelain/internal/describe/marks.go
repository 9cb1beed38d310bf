package describe

import "strings"

// A mark counts only on a line of its own.
const (
	beginMark = "<!-- hermes-git: begin. What is between these marks is rewritten after each push. -->"
	endMark   = "<!-- hermes-git: end -->"
)

// HasBlock reports whether a description has both marks.
func HasBlock(body string) bool {
	_, _, found := aroundBlock(body)
	return found
}

// aroundBlock returns every byte before the first whole block's first mark, and after its second.
func aroundBlock(body string) (before, after string, found bool) {
	begin, offset := -1, 0
	for line := range strings.Lines(body) {
		switch mark := strings.TrimSpace(line); {
		case mark == beginMark:
			begin = offset + strings.Index(line, mark)
		case mark == endMark && begin >= 0:
			return body[:begin], body[offset+strings.Index(line, mark)+len(mark):], true
		}
		offset += len(line)
	}
	return "", "", false
}

func withoutMarks(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if mark := strings.TrimSpace(line); mark != beginMark && mark != endMark {
			kept.WriteString(line)
		}
	}
	return strings.TrimRight(kept.String(), " \t\r\n")
}
