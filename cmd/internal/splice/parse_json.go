package splice

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// parseJSON accepts what the host accepts: comments only where it allows them, and never a trailing comma.
func parseJSON(text string, comments bool) (*Node, error) {
	if isBlank(text) {
		return &Node{}, nil
	}
	// hujson wants a line end after a final comment.
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root := fromJSON(value)
	if n := root.Find(hasTrailingComma); n != nil {
		return nil, fmt.Errorf("line %d: trailing comma", lineNumber(text, n.comma))
	}
	if syntax := new(json.SyntaxError); !comments && errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		return nil, fmt.Errorf("line %d: comments are not allowed in this file", lineNumber(text, int(syntax.Offset)))
	}
	return root, nil
}

func hasTrailingComma(n *Node) bool {
	return n.comma != 0 && n == n.parent.children[len(n.parent.children)-1]
}

func fromJSON(v hujson.Value) *Node {
	n := &Node{token: span{v.StartOffset, v.EndOffset}}
	n.entry = n.token
	adopt := func(v hujson.Value, last bool) *Node {
		child := fromJSON(v)
		// hujson sets AfterExtra on a last value only when a comma follows it.
		if !last || v.AfterExtra != nil {
			child.comma = v.EndOffset + len(v.AfterExtra)
		}
		n.adopt(child)
		return child
	}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.kind = kindMapping
		for i, member := range value.Members {
			child := adopt(member.Value, i == len(value.Members)-1)
			child.key = member.Name.Value.(hujson.Literal).String()
			child.entry.start = member.Name.StartOffset
		}
	case *hujson.Array:
		n.kind = kindList
		for i, element := range value.Elements {
			adopt(element, i == len(value.Elements)-1)
		}
	case hujson.Literal:
		switch value.Kind() {
		case 'n':
		case '"':
			n.kind, n.text = kindString, value.String()
		default:
			n.kind, n.text = kindLiteral, value.String()
		}
	}
	return n
}
