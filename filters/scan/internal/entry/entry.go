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

var (
	// Only punctuation and markup come between, and the value has its line or its element to itself.
	nextThing = search.Lazy(`^(?:["'\x60*\]]{0,3}[ \t]*(?:=>|:?=|[:,>\\])?[* \t(]*\r?\n(?:\s*\x60{3}\w*\r?\n)?\s*(?:- )?|</\w+>\s*<(?:string|td|dd)>|[*\x60]* +\| +)` +
		literal + `(?:</\w+>|[ \t]+[|\\]|[ \t,;)\]]*(?:\r?\n|$))`)
	// A field that gives its entry a name, and one that gives it a value.
	field = search.Lazy(`(?i)(?:^|[^\w/])(?:(name|(?:parameter)?key)|default(?:_?value)?|(?:parameter|string|secret|current)?_?value|secret_(?:string|data))["']?[ \t]*[=:>]`)
	// A template's or a variable's braces end nothing.
	entryEnd    = search.Lazy(`^(?:[^{}/]|/[^>]|\{[^{}]*\})*(\}|/>)`)
	fieldsValue = search.Lazy(`^[ \t]*` + literal)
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
	before := n.text[lineStart(n.text, n.start):n.start]
	if bytes.HasSuffix(before, []byte("</")) {
		return Value{}, false
	}
	if match := nextThing().FindSubmatchIndex(n.text[n.end:]); match != nil {
		value := literalIn(match, n.end)
		value.Listed = !n.isOption() && !bytes.ContainsAny(n.text[n.end:value.Start], "=:>|")
		if isKey := n.text[value.End-1] == ':'; !isKey && (!value.Listed || !value.Bare) {
			return value, true
		}
	}
	// An entry is named by one of its fields, or else it is a block under its name.
	isField := n.isOption() || nameLabel().Match(before)
	if !isField && !opensBlock().Match(n.text[n.end:]) {
		return Value{}, false
	}
	at, found := n.valueFieldAfter(isField)
	if !found && isField {
		at, found = n.valueFieldBefore()
	}
	match := fieldsValue().FindSubmatchIndex(n.text[at:])
	if !found || match == nil {
		return Value{}, false
	}
	return literalIn(match, at), true
}

func (n name) isOption() bool { return bytes.HasPrefix(n.text[n.start:], []byte("--")) }

// valueFieldAfter returns the end of the first value field between the name and the end of its entry.
func (n name) valueFieldAfter(isField bool) (at int, found bool) {
	shallowest := depth(n.text[lineStart(n.text, n.start):])
	if !isField {
		shallowest++
	}
	end := n.end
	for line := range bytes.Lines(n.text[n.end:]) {
		isBlank := len(bytes.TrimSpace(line)) == 0
		if end > n.end && !isBlank && indent(line) < shallowest {
			break
		}
		end += len(line)
	}
	if match := entryEnd().FindSubmatchIndex(n.text[n.end:end]); match != nil {
		end = n.end + match[2]
	}
	match := field().FindSubmatchIndex(n.text[n.end:end])
	if match == nil || namesAnother(match) {
		return 0, false
	}
	return n.end + match[1], true
}

// valueFieldBefore returns the end of the last value field between the start of the entry and the name.
func (n name) valueFieldBefore() (at int, found bool) {
	start := lineStart(n.text, n.start)
	own := depth(n.text[start:])
	for start > 0 && indent(n.text[start:]) == own {
		above := lineStart(n.text, start-1)
		if depth(n.text[above:]) != own {
			break
		}
		start = above
	}
	start += bytes.LastIndexAny(n.text[start:n.start], "{}") + 1
	fields := field().FindAllSubmatchIndex(n.text[start:n.start], -1)
	// The last is the name's own field.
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
