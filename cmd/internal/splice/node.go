package splice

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

// A Node is a YAML or JSON value. One that was parsed also knows its place in the text.
type Node struct {
	kind     kind
	text     string // of a scalar
	key      string // in the parent mapping
	parent   *Node
	children []*Node

	entry span // the value with its key or dash
	token span // the value alone; known for nulls and for collections in brackets
	comma int  // offset of the comma after the entry, or 0

	block  bool // laid out by indentation rather than brackets
	frozen bool // has no text of its own to edit, like a YAML alias
}

// A span is a range of byte offsets.
type span struct{ start, end int }

// String makes a string.
func String(s string) *Node { return &Node{kind: kindString, text: s} }

// Number makes a number.
func Number(n int) *Node { return &Node{kind: kindLiteral, text: strconv.Itoa(n)} }

// List makes a list.
func List(items ...*Node) *Node { return &Node{kind: kindList, children: items} }

// Mapping makes a mapping, and leaves out nil fields.
func Mapping(fields ...*Node) *Node {
	return &Node{kind: kindMapping, children: slices.DeleteFunc(fields, func(f *Node) bool { return f == nil })}
}

// Field puts a value under a key, for Mapping.
func Field(key string, value *Node) *Node {
	value.key = key
	return value
}

// Optional is a field that is left out when its value is zero.
func Optional(key string, value *Node) *Node {
	if value.text == "" || value.kind == kindLiteral && value.text == "0" {
		return nil
	}
	return Field(key, value)
}

// Get returns the value under key, or nil. Of repeated keys the last wins, as it does for the hosts.
func (n *Node) Get(key string) *Node {
	for _, f := range slices.Backward(n.Fields()) {
		if f.key == key {
			return f
		}
	}
	return nil
}

// Key returns the key that the node has in its mapping.
func (n *Node) Key() string { return n.key }

// Fields returns the values of a mapping, and nil for anything else.
func (n *Node) Fields() []*Node { return n.childrenOf(kindMapping) }

// Items returns the items of a list, and nil for anything else.
func (n *Node) Items() []*Node { return n.childrenOf(kindList) }

func (n *Node) childrenOf(k kind) []*Node {
	if n == nil || n.kind != k {
		return nil
	}
	return n.children
}

// Scalar returns the text of the scalar under key, or "".
func (n *Node) Scalar(key string) string {
	if value := n.Get(key); !value.empty() {
		return value.text
	}
	return ""
}

// Holds reports whether a list has the item.
func (n *Node) Holds(text string) bool { return n.Item(text) != nil }

// Item returns the first item of a list that has this text, or nil.
func (n *Node) Item(text string) *Node {
	for _, item := range n.Items() {
		if item.text == text {
			return item
		}
	}
	return nil
}

func (n *Node) empty() bool {
	return n == nil || n.kind != kindString && n.kind != kindLiteral && len(n.children) == 0
}

func (n *Node) index() int { return slices.Index(n.parent.children, n) }

func (n *Node) adopt(child *Node) {
	child.parent = n
	n.children = append(n.children, child)
}

// Find returns the first node at or below n that matches, or nil.
func (n *Node) Find(match func(*Node) bool) *Node {
	if match(n) {
		return n
	}
	for _, child := range n.children {
		if found := child.Find(match); found != nil {
			return found
		}
	}
	return nil
}

// Equal compares by meaning: the order of keys does not count, nor the spelling of "nothing".
func Equal(a, b *Node) bool {
	switch {
	case a.empty() || b.empty():
		return a.empty() == b.empty()
	case a.kind != b.kind || a.text != b.text || len(a.children) != len(b.children):
		return false
	case a.kind == kindMapping:
		return !slices.ContainsFunc(a.children, func(f *Node) bool {
			other := b.Get(f.key)
			return other == nil || !Equal(a.Get(f.key), other)
		})
	}
	return slices.EqualFunc(a.children, b.children, Equal)
}

// Agree reports whether a and b are equal under each of the keys.
func Agree(a, b *Node, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !Equal(a.Get(key), b.Get(key)) })
}
