package splice

import (
	"cmp"
	"strings"
)

// Uninstall must tell a collection that install created from one that it only
// filled, and JSON has no comments to say so. Spaces after the opening bracket
// do. If a formatter drops them, the cost is that an empty key goes too.
const (
	markWasEmpty = " "
	markWasNull  = "  "
)

func (d *Document) mark(n *Node) string {
	inside := d.text[n.token.start+1:]
	return inside[:len(inside)-len(strings.TrimLeft(inside, " "))]
}

// newlineBefore returns the line break and indentation of an entry that starts its line, else "".
func (d *Document) newlineBefore(n *Node) string {
	if !startsLine(d.text, n.entry.start) {
		return ""
	}
	return d.style.eol + indentAt(d.text, n.entry.start)
}

// fillBrackets gives a null or an empty collection its first entry.
func (d *Document) fillBrackets(n, addition *Node) []string {
	if n.kind != kindNull && !isBlank(d.text[n.token.start+1:n.token.end-1]) {
		// Comments stay on top, and are mark enough.
		at, newline := d.afterComments(n), ""
		if lineBreak(d.text, at) != "" {
			newline = d.style.eol + indentAt(d.text, n.entry.start) + d.style.step
		}
		return []string{insert(d.text, at, newline+d.style.flow(addition.children[0], newline))}
	}
	var newline string
	if !d.style.yaml {
		newline = d.newlineBefore(n)
	}
	inner := d.style.deeper(newline)
	inside := inner + d.style.flow(addition.children[0], inner) + newline
	switch {
	case n.kind == kindNull:
		return []string{substitute(d.text, n.token, bracket(addition.kind, markWasNull+inside))}
	case n.parent != nil:
		inside = markWasEmpty + inside
	}
	return []string{insert(d.text, n.token.start+1, inside)}
}

func (d *Document) appendInBrackets(parent, entry *Node) []string {
	last := parent.children[len(parent.children)-1]
	newline := d.newlineBefore(last)
	text := cmp.Or(newline, d.style.gap) + d.style.flow(entry, newline)
	at := max(last.entry.end, last.comma+1)
	if newline != "" {
		at = d.afterComments(parent)
	}
	if last.comma != 0 {
		return []string{insert(d.text, at, text+",")}
	}
	return []string{insert(insert(d.text, at, text), last.entry.end, ",")}
}

// afterComments returns where the last thing inside n's brackets ends: at its line's end, if the bracket is on a later one.
func (d *Document) afterComments(n *Node) int {
	closing := n.token.end - 1
	content := len(strings.TrimRight(d.text[:closing], spaces))
	if end := lineEnd(d.text, content); end < closing {
		return end
	}
	return content
}

func (d *Document) removeFromBrackets(n *Node) []string {
	// The entry goes with the white space before it, unless that ends a comment.
	start := len(strings.TrimRight(d.text[:n.entry.start], " \t"))
	if startsLine(d.text, n.entry.start) {
		return []string{d.cut(n, previousLineEnd(d.text, start)), d.cut(n, start)}
	}
	return []string{d.cut(n, start)}
}

// cut removes n, from the offset on, with one comma.
func (d *Document) cut(n *Node, start int) string {
	siblings := n.parent.children
	switch {
	case len(siblings) == 1:
		return d.cutOnlyEntry(n, start)
	case n == siblings[0] && !startsLine(d.text, n.entry.start):
		// The next entry moves up to where the first was, and the mark stays.
		return d.text[:n.entry.start] + d.text[n.entry.end:n.comma] + strings.TrimLeft(d.text[n.comma+1:], " ")
	case n.comma != 0:
		return substitute(substitute(d.text, span{n.comma, n.comma + 1}, ""), span{start, n.entry.end}, "")
	}
	comma := siblings[len(siblings)-2].comma
	return substitute(substitute(d.text, span{start, n.entry.end}, ""), span{comma, comma + 1}, "")
}

// cutOnlyEntry undoes fillBrackets.
func (d *Document) cutOnlyEntry(n *Node, start int) string {
	p := n.parent
	before := d.text[p.token.start+1 : start]
	after := d.text[max(n.entry.end, n.comma+1) : p.token.end-1]
	if !isBlank(before) {
		return substitute(d.text, span{p.token.start + 1, p.token.end - 1}, before+after)
	}
	if startsLine(d.text, n.entry.start) {
		after = strings.TrimPrefix(after, d.newlineBefore(p))
	}
	switch {
	case d.mark(p) != markWasNull || after != "":
		return substitute(d.text, p.token, bracket(p.kind, after))
	case p.parent == nil:
		return substitute(d.text, p.token, "")
	}
	return substitute(d.text, p.token, "null")
}
