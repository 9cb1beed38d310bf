// Package splice edits YAML and JSON files that people keep by hand. It adds, replaces
// and removes list items in the file's own style, and changes no other byte.
package splice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Syntax is the language of a file.
type Syntax int

const (
	// YAML is a single YAML document.
	YAML Syntax = iota
	// JSON allows neither comments nor trailing commas.
	JSON
	// JSONWithComments allows comments, but no trailing commas.
	JSONWithComments
)

const byteOrderMark = "\uFEFF"

// A Document is a settings file that is edited by splicing its text.
//
// Every edit changes the tree to say what is meant, proposes one or more new
// texts, and takes the first that parses to that tree. So a splice can be
// refused, but cannot change the meaning of anything else. An edit invalidates
// all nodes taken from the document before it.
type Document struct {
	syntax Syntax
	bom    string
	text   string
	root   *Node
	style  style
}

// Parse reads a file whose top level is a mapping, or which is empty.
func Parse(text string, syntax Syntax) (*Document, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not UTF-8 text")
	}
	d := &Document{syntax: syntax, text: strings.TrimPrefix(text, byteOrderMark)}
	d.bom = text[:len(text)-len(d.text)]
	var err error
	d.root, err = d.parse(d.text)
	if err != nil {
		return nil, err
	}
	if err := expect(d.root, kindMapping); err != nil {
		return nil, err
	}
	d.style = detectStyle(d.text, d.root, syntax)
	return d, nil
}

// Root returns the top level.
func (d *Document) Root() *Node { return d.root }

// String returns the text, with the edits so far.
func (d *Document) String() string { return d.bom + d.text }

func (d *Document) parse(text string) (*Node, error) {
	if d.syntax == YAML {
		return parseYAML(text)
	}
	return parseJSON(text, d.syntax == JSONWithComments)
}

// ExpectList fails if the node is there, and is neither null nor a list.
func (n *Node) ExpectList() error { return expect(n, kindList) }

// ExpectMapping fails if the node is there, and is neither null nor a mapping.
func (n *Node) ExpectMapping() error { return expect(n, kindMapping) }

// expect checks that n is absent, null or of the kind.
func expect(n *Node, k kind) error {
	switch {
	case n == nil || n.kind == kindNull || n.kind == k:
		return nil
	case k == kindList:
		return fmt.Errorf("%s is not a list", describe(n))
	}
	return fmt.Errorf("%s is not a set of keys and values", describe(n))
}

func describe(n *Node) string {
	switch {
	case n.parent == nil:
		return "the top level"
	case n.key == "":
		return describe(n.parent)
	}
	return fmt.Sprintf("%q", n.key)
}

// Add appends item to the list under the keys, and creates what is missing on the way.
func (d *Document) Add(item *Node, keys ...string) error {
	parent := d.root
	for ; len(keys) > 0 && parent.Get(keys[0]) != nil; keys = keys[1:] {
		parent = parent.Get(keys[0])
	}
	d.style.imitateListsNear(d.text, parent)
	// Wrap the item until it is a collection of the same kind as parent, with one entry.
	addition := List(item)
	for _, key := range slices.Backward(keys) {
		addition = Mapping(Field(key, addition))
	}
	if err := expect(parent, addition.kind); err != nil {
		return err
	}
	if parent.frozen {
		return cannotEdit(parent)
	}
	var texts []string
	switch {
	case parent.block:
		texts = d.appendToBlock(parent, addition.children[0])
	case d.canStartBlock(parent):
		texts = d.startBlock(parent, addition)
	case parent.empty():
		texts = d.fillBrackets(parent, addition)
	default:
		texts = d.appendInBrackets(parent, addition.children[0])
	}
	parent.kind, parent.text = addition.kind, ""
	parent.adopt(addition.children[0])
	return d.commit(parent, texts)
}

// Replace puts item in the place of a list item.
func (d *Document) Replace(old, item *Node) error {
	if old.frozen {
		return cannotEdit(old)
	}
	text := d.style.flow(item, d.newlineBefore(old))
	if old.parent.block {
		text = d.style.block(item, indentAt(d.text, old.entry.start))
	}
	old.parent.children[old.index()] = item
	return d.commit(old, []string{substitute(d.text, old.entry, text)})
}

// Remove takes n out, along with the keys that were created to hold it.
func (d *Document) Remove(n *Node) error {
	if n.frozen {
		return cannotEdit(n)
	}
	for d.onlyWraps(n) {
		n = n.parent
	}
	var texts []string
	if n.parent.block {
		texts = d.removeFromBlock(n)
	} else {
		texts = d.removeFromBrackets(n)
	}
	n.parent.children = slices.Delete(n.parent.children, n.index(), n.index()+1)
	return d.commit(n, texts)
}

// onlyWraps reports whether n's parent holds nothing else: no other entry,
// no comment, and no mark to say that it was there before n.
func (d *Document) onlyWraps(n *Node) bool {
	p := n.parent
	if p.parent == nil || len(p.children) > 1 || p.entry.start > n.entry.start || n.entry.end > p.entry.end {
		return false
	}
	around := d.text[p.entry.start:n.entry.start] + d.text[n.entry.end:p.entry.end]
	return !strings.ContainsAny(around, "#/") && (p.block || d.mark(p) == "")
}

func (d *Document) commit(edited *Node, texts []string) error {
	for _, text := range texts {
		if root, err := d.parse(text); err == nil && Equal(d.root, root) {
			d.text, d.root = text, root
			return nil
		}
	}
	return cannotEdit(edited)
}

func cannotEdit(n *Node) error {
	return fmt.Errorf("%s cannot be edited without changing other settings (is it shared through a YAML anchor?)", describe(n))
}
