package splice

import (
	"cmp"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A style writes new values the way that a file writes its own.
type style struct {
	yaml     bool
	eol      string
	step     string // one level of indentation
	listStep string // from a YAML key to its dashes
	gap      string // after a colon or comma
}

func detectStyle(text string, root *Node, syntax Syntax) style {
	s := style{yaml: syntax == YAML, step: "  ", gap: " "}
	s.eol = cmp.Or(lineBreak(text, lineEnd(text, 0)), "\n")
	if !s.yaml {
		if fields := root.Fields(); len(fields) > 0 {
			first := fields[0]
			if startsLine(text, first.entry.start) {
				s.step = strings.TrimPrefix(indentAt(text, first.entry.start), indentAt(text, root.token.start))
			}
			if !isSpace(text[first.token.start-1]) {
				s.gap = ""
			}
		}
		return s
	}
	s.step = stepInto(text, root, kindMapping, s.step)
	s.listStep = stepInto(text, root, kindList, s.step)
	return s
}

// imitateListsNear takes the indentation of new lists from the nearest list, since one file may have two styles.
func (s *style) imitateListsNear(text string, n *Node) {
	if n.parent != nil {
		s.imitateListsNear(text, n.parent)
	}
	s.listStep = stepInto(text, n, kindList, s.listStep)
}

// stepInto measures how far the first block of the kind below n is indented from its key.
func stepInto(text string, n *Node, k kind, fallback string) string {
	found := n.Find(func(n *Node) bool {
		return n.block && n.kind == k && n.key != "" && startsLine(text, n.entry.start)
	})
	if found == nil {
		return fallback
	}
	return strings.TrimPrefix(blockIndent(text, found), indentAt(text, found.entry.start))
}

// blockIndent returns the indentation of the entries of a block.
func blockIndent(text string, n *Node) string {
	return indentAt(text, n.children[len(n.children)-1].entry.start)
}

// block writes n with its key or dash as indented YAML. The first line is not indented.
func (s style) block(n *Node, indent string) string {
	if n.key == "" {
		return "- " + s.blockEntries(n, indent+"  ")
	}
	if len(n.children) == 0 {
		return n.key + ": " + s.scalar(n)
	}
	indent += s.stepFor(n.kind)
	return n.key + ":" + s.eol + indent + s.blockEntries(n, indent)
}

func (s style) blockEntries(n *Node, indent string) string {
	if len(n.children) == 0 {
		return s.scalar(n)
	}
	var entries []string
	for _, child := range n.children {
		entries = append(entries, s.block(child, indent))
	}
	return strings.Join(entries, s.eol+indent)
}

func (s style) stepFor(k kind) string {
	if k == kindList {
		return s.listStep
	}
	return s.step
}

// scalar leaves out the quotes where block YAML does not need them.
func (s style) scalar(n *Node) string {
	if plain, err := yaml.Marshal(n.text); n.kind != kindString || err == nil && string(plain) == n.text+"\n" {
		return n.text
	}
	return jsonString(n.text)
}

// flow writes n with its key in brackets. Newline is the line break and indentation
// that come before n; without one, n is written on a single line.
func (s style) flow(n *Node, newline string) string {
	var key string
	if n.key != "" && s.yaml {
		key = n.key + ": "
	} else if n.key != "" {
		key = jsonString(n.key) + ":" + s.gap
	}
	switch n.kind {
	case kindString:
		return key + jsonString(n.text)
	case kindLiteral:
		return key + n.text
	}
	inner := s.deeper(newline)
	var entries []string
	for _, child := range n.children {
		entries = append(entries, s.flow(child, inner))
	}
	return key + bracket(n.kind, inner+strings.Join(entries, ","+cmp.Or(inner, s.gap))+newline)
}

func (s style) deeper(newline string) string {
	if newline == "" {
		return ""
	}
	return newline + s.step
}

func bracket(k kind, inside string) string {
	if k == kindList {
		return "[" + inside + "]"
	}
	return "{" + inside + "}"
}

// jsonString keeps a command's ">" readable. The result is a YAML string too.
func jsonString(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
