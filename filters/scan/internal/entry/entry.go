// Package entry finds the value that belongs to a name, where the two do not stand side by side.
//
// It knows no file format. In all of them, the value is either the next thing after the name, or in
// a field called "value" or "default" of the same entry, and indentation shows where an entry ends.
package entry

import (
	"bytes"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// Value is where a value lies in the text.
type Value struct {
	Start, End int
	// Bare is true if it has no quotes around it, so that it may be code.
	Bare bool
	// Listed is true if it is merely the next item of a list.
	Listed bool
}

// reach is how far from its name a value may lie.
const reach = 1000

const literal = `(?:"([^\s"]{8,})"|'([^\s']{8,})'|\x60([^\s\x60]{8,})\x60|([^\s"'\x60<\\]{8,}))`

// opener is what may announce a value on the next line: a here-document, a block of text, a list or a comment.
const opener = `(?:<<[-~]?['"]?[A-Z]+['"]?|[>|]-?|\[|# .*)`

var (
	// Only punctuation and markup come between, and the value has its line, its element or its cell to itself.
	nextThing = search.Lazy(`^(?:["'\x60*\]]{0,3}[ \t]*(?:(?:=>|:?=|:|\|\||\?\?) *` + opener + `?|[,>])?[* \t(\\]*\r?\n(?:\s*(?:\x60{3}\w*|# .*)\r?\n)?\s*(?:(?:-|=|\|\||\?\?) )?` +
		`|</\w+>\s*<(?:string|td|dd)>(?:<code>)?|</[\w-]+-name>\s*<[\w-]+-value>|: (?:!!str|&\w+) |["']?: ?\[|["']?(?: \w+="\w*")*>(?:<!\[CDATA\[)?|[*\x60]* +\| +)` +
		literal + `(?:</[\w-]+>|[ \t]+[|\\]|[ \t,;)\]]*(?:\r?\n|$))`)
	// A field that gives its entry a name, and one that gives it a value.
	field       = search.Lazy(`(?i)(?:^|[^\w/])(?:(name|(?:parameter)?key)|default(?:_?value)?|(?:parameter|string|secret|current|plaintext)?_?value)["']?[ \t]*[=:>]`)
	fieldsValue = search.Lazy(`^[ \t]*(?:` + opener + `\r?\n\s*)?` + literal)
	nameLabel   = search.Lazy(`(?i)(?:name|key)["']?[ \t]*[=:>][ \t]*["']?[\w/:-]*$|^\[$`)
	opensBlock  = search.Lazy(`^["']?[ \t]*(?::[ \t]*\r?\n|[^,;\n]{0,40}[{(])`)
)

// ValueOf finds the value of the name at text[start:end].
func ValueOf(text []byte, start, end int) (Value, bool) {
	offset := max(start-reach, 0)
	n := name{text[offset:min(end+reach, len(text))], start - offset, end - offset}
	value, found := n.value()
	value.Start, value.End = value.Start+offset, value.End+offset
	return value, found
}

// name is a name, in the text that is within its reach.
type name struct {
	text       []byte
	start, end int
}

func (n name) value() (Value, bool) {
	if bytes.HasSuffix(n.text[:n.start], []byte("</")) {
		return Value{}, false
	}
	if value, found := n.nextValue(); found {
		return value, true
	}
	at, found := n.valueField()
	if !found {
		return Value{}, false
	}
	if match := fieldsValue().FindSubmatchIndex(n.text[at:]); match != nil {
		return literalIn(match, at), true
	}
	return Value{}, false
}

func (n name) isOption() bool { return bytes.HasPrefix(n.text[n.start:], []byte("--")) }

func (n name) nextValue() (Value, bool) {
	const longestLink = 30
	rest := n.text[n.end:]
	if !bytes.ContainsAny(rest[:min(len(rest), longestLink)], "\n<>|[!&") {
		return Value{}, false
	}
	match := nextThing().FindSubmatchIndex(rest)
	if match == nil {
		return Value{}, false
	}
	value := literalIn(match, n.end)
	value.End = len(bytes.TrimSuffix(n.text[:value.End], []byte("]]>")))
	value.Listed = !n.isOption() && !bytes.ContainsAny(n.text[n.end:value.Start], `=:>|\`)
	isKey := n.text[value.End-1] == ':'
	return value, !isKey && (!value.Listed || !value.Bare)
}

// valueField returns where the value field of the name's entry ends. An entry is named by one of its fields, or else it is a block under its name.
func (n name) valueField() (at int, found bool) {
	const longestLabel = 60
	start, end := n.entryStart(), n.entryEnd(true)
	// This spares the expressions nearly all names.
	if entry := bytes.ToLower(n.text[start:end]); !bytes.Contains(entry, []byte("value")) && !bytes.Contains(entry, []byte("default")) {
		return 0, false
	}
	if n.isOption() || nameLabel().Match(n.text[max(lineStart(n.text, n.start), n.start-longestLabel):n.start]) {
		if at, found = n.firstField(end); found {
			return at, true
		}
		return n.fieldAbove(start)
	}
	if !opensBlock().Match(n.text[n.end:]) {
		return 0, false
	}
	return n.firstField(n.entryEnd(false))
}

// entryEnd finds the end of the name's block, or with siblings, that of the entry which has the name in a field.
func (n name) entryEnd(siblings bool) int {
	shallowest := depth(n.text[lineStart(n.text, n.start):])
	if !siblings {
		shallowest++
	}
	braces, onFirstLine, opensWithBrace := 0, true, false
	for at := n.end; at < len(n.text); at++ {
		switch rest := n.text[at+1:]; n.text[at] {
		case '{':
			braces, opensWithBrace = braces+1, opensWithBrace || onFirstLine && !siblings
		case '}':
			if braces--; braces < 0 || braces == 0 && opensWithBrace {
				return at
			}
		case '/':
			if bytes.HasPrefix(rest, []byte(">")) {
				return at
			}
		case '\n':
			onFirstLine = false
			if column := indent(rest); braces == 0 && column < shallowest && column < len(rest) && rest[column] > ' ' {
				return at
			}
		}
	}
	return len(n.text)
}

// entryStart finds the start of the entry which has the name in a field.
func (n name) entryStart() int {
	start := lineStart(n.text, n.start)
	own := depth(n.text[start:])
	for start > 0 && indent(n.text[start:]) == own {
		above := lineStart(n.text, start-1)
		if depth(n.text[above:]) != own {
			break
		}
		start = above
	}
	return start + bytes.LastIndexAny(n.text[start:n.start], "{}") + 1
}

func (n name) firstField(end int) (at int, found bool) {
	match := field().FindSubmatchIndex(n.text[n.end:end])
	if match == nil || namesAnother(match) {
		return 0, false
	}
	return n.end + match[1], true
}

func (n name) fieldAbove(start int) (at int, found bool) {
	// The second is the name's own field. With more, the lines are a list of entries.
	fields := field().FindAllSubmatchIndex(n.text[start:n.start], 3)
	if len(fields) != 2 || namesAnother(fields[0]) {
		return 0, false
	}
	return start + fields[0][1], true
}

func namesAnother(field []int) bool { return field[2] >= 0 }

func literalIn(match []int, offset int) Value {
	group := 2
	for match[group] < 0 {
		group += 2
	}
	return Value{Start: offset + match[group], End: offset + match[group+1], Bare: group == len(match)-2}
}

func lineStart(text []byte, at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }

func indent(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }

// depth is the column of a line's first field, which may follow the mark that opens its entry.
func depth(line []byte) int {
	at := indent(line)
	if bytes.HasPrefix(line[at:], []byte("- ")) || bytes.HasPrefix(line[at:], []byte("{ ")) {
		return at + 1 + indent(line[at+1:])
	}
	return at
}
