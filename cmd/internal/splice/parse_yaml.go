package splice

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

func parseYAML(text string) (*Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return &Node{}, nil
	} else if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more than one YAML document")
	}
	root, err := fromYAML(first.Content[0], nil)
	if err != nil {
		return nil, err
	}
	root.entry = span{0, len(text)}
	newLocator(text).locate(root, first.Content[0])
	inheritMergedKeys(root)
	return root, nil
}

// fromYAML converts y, with each alias as a frozen copy. Open lists the aliases being expanded.
func fromYAML(y *yaml.Node, open []*yaml.Node) (*Node, error) {
	if y.Kind == yaml.AliasNode {
		if slices.Contains(open, y) {
			return nil, errors.New("the anchor " + y.Value + " contains itself")
		}
		return fromYAML(y.Alias, append(open, y))
	}
	n := &Node{kind: kindLiteral, text: y.Value, frozen: len(open) > 0}
	switch {
	case y.Kind == yaml.MappingNode:
		n.kind = kindMapping
	case y.Kind == yaml.SequenceNode:
		n.kind = kindList
	case y.Tag == "!!null":
		n.kind = kindNull
	case y.Tag == "!!str":
		n.kind = kindString
	}
	for _, e := range yamlEntries(y) {
		child, err := fromYAML(e.value, open)
		if err != nil {
			return nil, err
		}
		if e.key != nil {
			child.key = e.key.Value
		}
		n.adopt(child)
	}
	return n, nil
}

type yamlEntry struct{ key, value *yaml.Node }

func yamlEntries(y *yaml.Node) []yamlEntry {
	var entries []yamlEntry
	for i, value := range y.Content {
		if y.Kind == yaml.SequenceNode {
			entries = append(entries, yamlEntry{value: value})
		} else if i%2 == 1 {
			entries = append(entries, yamlEntry{y.Content[i-1], value})
		}
	}
	return entries
}

// inheritMergedKeys shows what "<<" brings into a mapping, so that no new key hides it.
func inheritMergedKeys(n *Node) {
	for _, child := range n.children {
		inheritMergedKeys(child)
	}
	merged := n.Get("<<")
	for _, source := range append(slices.Clone(merged.Items()), merged) {
		for _, f := range source.Fields() {
			if n.Get(f.key) == nil {
				inherited := *f
				inherited.parent, inherited.frozen = n, true
				n.children = slices.Insert(n.children, 0, &inherited)
			}
		}
	}
}

// A locator works out spans from the YAML parser's positions, which only say where a node starts.
type locator struct {
	text  string
	lines []int // the offset of each line, as YAML counts lines
}

func newLocator(text string) locator {
	lines := []int{0}
	for i, r := range text {
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !strings.HasPrefix(text[i:], "\r\n") {
			lines = append(lines, i+utf8.RuneLen(r))
		}
	}
	return locator{text, lines}
}

func (l locator) offset(y *yaml.Node) int {
	if y.Line > len(l.lines) {
		return len(l.text)
	}
	at := l.lines[y.Line-1]
	for range y.Column - 1 {
		_, size := utf8.DecodeRuneInString(l.text[at:])
		at += size
	}
	return at
}

// locate fills in the spans below n, whose own entry is known.
func (l locator) locate(n *Node, y *yaml.Node) {
	start, entries := l.offset(y), yamlEntries(y)
	switch {
	case n.frozen:
		return
	case y.Kind == yaml.ScalarNode:
		n.token = span{start, min(start+len(y.Value), len(l.text))}
	case y.Style&yaml.FlowStyle != 0:
		n.frozen = !l.locateInBrackets(n, start)
	default:
		n.block = true
		l.locateByIndent(n, entries)
	}
	for i, child := range n.children {
		child.frozen = child.frozen || n.frozen
		l.locate(child, entries[i].value)
	}
}

// locateByIndent ends each entry at the last line with content before the next one.
func (l locator) locateByIndent(n *Node, entries []yamlEntry) {
	limit := n.entry.end
	for i, e := range slices.Backward(entries) {
		var start int
		if e.key != nil {
			start = l.offset(e.key)
		} else {
			start = l.dashBefore(l.offset(e.value))
		}
		end := max(limit, start)
		for lineStart(l.text, end) > start && !hasContent(l.text[lineStart(l.text, end):end]) {
			end = previousLineEnd(l.text, end)
		}
		n.children[i].entry = span{start, end}
		limit = previousLineEnd(l.text, start)
	}
}

// dashBefore finds the dash of the list item whose value starts at the offset, perhaps on a later line.
func (l locator) dashBefore(at int) int {
	for {
		start := lineStart(l.text, at)
		first := start + len(indentAt(l.text, at))
		if start == 0 || first < at && l.text[first] == '-' {
			return first
		}
		at = previousLineEnd(l.text, at)
	}
}

func hasContent(line string) bool {
	return !isBlank(line) && !isComment(line) && strings.TrimRight(line, " ") != "..."
}

// locateInBrackets splits a flow collection at its commas, and reports whether that gave n's entries.
func (l locator) locateInBrackets(n *Node, open int) bool {
	if open == len(l.text) || l.text[open] != '[' && l.text[open] != '{' {
		return false
	}
	depth, count, inEntry, previous := 0, 0, false, l.text[open]
	for i := open + 1; i < len(l.text); i++ {
		c, start := l.text[i], i
		switch {
		case isSpace(c):
			continue
		case c == '#' && isSpace(l.text[i-1]):
			i = lineEnd(l.text, i)
			continue
		case depth == 0 && (c == ']' || c == '}'):
			n.token = span{open, i + 1}
			return count == len(n.children)
		case depth == 0 && c == ',' && inEntry:
			n.children[count-1].comma = i
			inEntry, previous = false, c
			continue
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case (c == '"' || c == '\'') && strings.IndexByte("[{,:", previous) >= 0:
			i = closingQuote(l.text, i)
		}
		if !inEntry {
			if count == len(n.children) {
				return false
			}
			n.children[count].entry.start = start
			inEntry = true
			count++
		}
		n.children[count-1].entry.end = i + 1
		previous = c
	}
	return false
}

func closingQuote(text string, open int) int {
	quote := text[open]
	for i := open + 1; i < len(text); i++ {
		if quote == '"' && text[i] == '\\' || quote == '\'' && strings.HasPrefix(text[i:], "''") {
			i++
		} else if text[i] == quote {
			return i
		}
	}
	return len(text) - 1
}
