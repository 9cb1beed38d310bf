package splice

import (
	"iter"
	"strings"
)

// A YAML key that had no entries keeps its old value as a comment while it holds ours,
// as in "hooks: # was {}", so that uninstall can put it back.
const (
	wasComment      = "# was "
	wasEmptyComment = " # was empty"
)

// canStartBlock reports whether n is an empty YAML value that can give way to indented lines.
func (d *Document) canStartBlock(n *Node) bool {
	if !d.style.yaml || !n.empty() {
		return false
	}
	if n.parent == nil {
		return n.kind == kindNull
	}
	return n.parent.block && n.token.end <= lineEnd(d.text, n.token.start)
}

func (d *Document) startBlock(n, addition *Node) []string {
	if d.text == "" {
		return []string{d.style.blockEntries(addition, "") + d.style.eol}
	}
	if n.parent == nil {
		return d.insertLines([]int{d.topLevelEnd(0)}, addition.children[0], "")
	}
	indent := indentAt(d.text, n.entry.start)
	texts := d.insertLines(d.endsAfter(n), addition.children[0], indent+d.style.stepFor(addition.kind))
	for i, text := range texts {
		if n.token.start < n.token.end {
			texts[i] = insert(text, n.token.start, wasComment)
		} else if !strings.Contains(d.text[n.entry.start:n.entry.end], "#") {
			texts[i] = insert(text, n.entry.end, wasEmptyComment)
		}
	}
	return texts
}

func (d *Document) appendToBlock(parent, entry *Node) []string {
	last := parent.children[len(parent.children)-1]
	indent := blockIndent(d.text, parent)
	ends := d.endsAfter(last)
	if parent.parent == nil {
		ends = []int{d.topLevelEnd(last.entry.end)}
	}
	// A block scalar that ends the file without a line break would gain one, so the last resort is to go before it.
	before := insert(d.text, last.entry.start, d.style.block(entry, indent)+d.style.eol+indent)
	return append(d.insertLines(ends, entry, indent), before)
}

// insertLines writes the entry after each of the line ends in turn. The line
// break comes first, so that a file without a final one stays that way.
func (d *Document) insertLines(ends []int, entry *Node, indent string) []string {
	lines := d.style.eol + indent + d.style.block(entry, indent)
	var texts []string
	for _, end := range ends {
		texts = append(texts, insert(d.text, end, lines))
	}
	return texts
}

// endsAfter returns the line ends at which n may be over. Comments indented
// below n belong to it, and blank lines may be part of a block scalar.
func (d *Document) endsAfter(n *Node) []int {
	depth := len(indentAt(d.text, n.entry.start))
	ends := []int{n.entry.end}
	for end := range d.lineEndsAfter(n.entry.end) {
		switch line := d.text[lineStart(d.text, end):end]; {
		case isBlank(line):
			ends = append(ends, end)
		case isComment(line) && len(indentAt(d.text, end)) > depth:
			ends = []int{end}
		default:
			return ends
		}
	}
	return ends
}

// topLevelEnd returns the end of the file's last line, or of the last before a "..." marker.
func (d *Document) topLevelEnd(from int) int {
	end := lineEnd(d.text, from)
	for next := range d.lineEndsAfter(end) {
		if strings.HasPrefix(d.text[lineStart(d.text, next):], "...") {
			break
		}
		end = next
	}
	return end
}

func (d *Document) lineEndsAfter(end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := end; ; {
			start := at + len(lineBreak(d.text, at))
			if start == at || start == len(d.text) {
				return
			}
			if at = lineEnd(d.text, start); !yield(at) {
				return
			}
		}
	}
}

func (d *Document) removeFromBlock(n *Node) []string {
	// Either line break can go with the lines; the one before is the one that insertLines wrote.
	start, before := lineStart(d.text, n.entry.start), previousLineEnd(d.text, n.entry.start)
	withNext := substitute(d.text, span{start, n.entry.end + len(lineBreak(d.text, n.entry.end))}, "")
	if start == 0 {
		return []string{withNext}
	}
	withPrevious := substitute(d.text, span{before, n.entry.end}, "")
	var restored []string
	if p := n.parent; p.parent != nil && len(p.children) == 1 && p.entry.start < before {
		for _, comment := range []string{wasEmptyComment, wasComment} {
			if i := strings.Index(d.text[p.entry.start:before], comment); i >= 0 {
				at := p.entry.start + i
				restored = append(restored, substitute(withPrevious, span{at, at + len(comment)}, ""))
			}
		}
	}
	return append(restored, withPrevious, withNext)
}
