package install

import (
	"slices"
	"strconv"
)

type kind int

const (
	kindNull kind = iota
	kindString
	kindLiteral // a number, a boolean, or any other scalar that is not a string
	kindList
	kindMapping
)

// A node is a YAML or JSON value. One that was parsed also knows its place in the text.
type node struct {
	kind     kind
	text     string // of a scalar
	key      string // in the parent mapping
	parent   *node
	children []*node

	entry span // the value with its key or dash
	token span // the value alone; known for nulls and for collections in brackets
	comma int  // offset of the comma after the entry, or 0

	block  bool // laid out by indentation rather than brackets
	frozen bool // has no text of its own to edit, like a YAML alias
}

// A span is a range of byte offsets.
type span struct{ start, end int }

func str(s string) *node { return &node{kind: kindString, text: s} }

func number(n int) *node { return &node{kind: kindLiteral, text: strconv.Itoa(n)} }

func list(items ...*node) *node { return &node{kind: kindList, children: items} }

// mapping leaves out nil fields.
func mapping(fields ...*node) *node {
	return &node{kind: kindMapping, children: slices.DeleteFunc(fields, func(f *node) bool { return f == nil })}
}

func field(key string, value *node) *node {
	value.key = key
	return value
}

// optional is a field that is left out when its value is zero.
func optional(key string, value *node) *node {
	if value.text == "" || value.kind == kindLiteral && value.text == "0" {
		return nil
	}
	return field(key, value)
}

// get returns the value under key, or nil. Of repeated keys the last wins, as it does for the hosts.
func (n *node) get(key string) *node {
	for _, f := range slices.Backward(n.fields()) {
		if f.key == key {
			return f
		}
	}
	return nil
}

func (n *node) fields() []*node { return n.childrenOf(kindMapping) }

func (n *node) items() []*node { return n.childrenOf(kindList) }

func (n *node) childrenOf(k kind) []*node {
	if n == nil || n.kind != k {
		return nil
	}
	return n.children
}

// scalar returns the text of the scalar under key, or "".
func (n *node) scalar(key string) string {
	if value := n.get(key); !value.empty() {
		return value.text
	}
	return ""
}

func (n *node) holds(item string) bool {
	return slices.ContainsFunc(n.items(), func(c *node) bool { return c.text == item })
}

func (n *node) empty() bool {
	return n == nil || n.kind != kindString && n.kind != kindLiteral && len(n.children) == 0
}

func (n *node) index() int { return slices.Index(n.parent.children, n) }

func (n *node) adopt(child *node) {
	child.parent = n
	n.children = append(n.children, child)
}

// find returns the first node at or below n that matches, or nil.
func (n *node) find(match func(*node) bool) *node {
	if match(n) {
		return n
	}
	for _, child := range n.children {
		if found := child.find(match); found != nil {
			return found
		}
	}
	return nil
}

// equal compares by meaning: the order of keys does not count, nor the spelling of "nothing".
func equal(a, b *node) bool {
	switch {
	case a.empty() || b.empty():
		return a.empty() == b.empty()
	case a.kind != b.kind || a.text != b.text || len(a.children) != len(b.children):
		return false
	case a.kind == kindMapping:
		return !slices.ContainsFunc(a.children, func(f *node) bool {
			other := b.get(f.key)
			return other == nil || !equal(a.get(f.key), other)
		})
	}
	return slices.EqualFunc(a.children, b.children, equal)
}

// agree reports whether a and b are equal under each of the keys.
func agree(a, b *node, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !equal(a.get(key), b.get(key)) })
}
