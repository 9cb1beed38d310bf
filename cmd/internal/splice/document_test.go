package splice

import (
	"strings"
	"testing"
)

func simpleItem() *Node { return Mapping(Field("command", String("ours"))) }

// added returns the text with an item in each of the named lists under "hooks".
func added(text string, syntax Syntax, item func() *Node, lists ...string) (string, error) {
	d, err := Parse(text, syntax)
	if err != nil {
		return "", err
	}
	for _, list := range lists {
		if err := d.Add(item(), "hooks", list); err != nil {
			return "", err
		}
	}
	return d.String(), nil
}

// removed returns the text without the items that added put there.
func removed(text string, syntax Syntax) (string, error) {
	d, err := Parse(text, syntax)
	for err == nil {
		item := d.Root().Find(func(n *Node) bool { return n.Scalar("command") == "ours" })
		if item == nil {
			return d.String(), nil
		}
		err = d.Remove(item)
	}
	return "", err
}

func TestAddAndRemove(t *testing.T) {
	tests := []struct {
		name          string
		syntax        Syntax
		before, after string
	}{
		{"only comments", YAML, "# hooks:\n", "# hooks:\nhooks:\n  stop:\n    - command: ours\n"},
		{"four spaces and level lists", YAML,
			"a:\n    b:\n    - c\n",
			"a:\n    b:\n    - c\nhooks:\n    stop:\n    - command: ours\n"},
		{"BOM, CRLF and no final newline", YAML,
			"\uFEFFa: é\r\nb: 2",
			"\uFEFFa: é\r\nb: 2\r\nhooks:\r\n  stop:\r\n    - command: ours"},
		{"document markers", YAML, "---\na: 1\n...\n", "---\na: 1\nhooks:\n  stop:\n    - command: ours\n...\n"},
		{"empty hooks", YAML,
			"hooks: {}  # none\nz: 1\n",
			"hooks: # was {}  # none\n  stop:\n    - command: ours\nz: 1\n"},
		{"bare event", YAML, "hooks:\n  stop:\n", "hooks:\n  stop: # was empty\n    - command: ours\n"},
		{"null event", YAML, "hooks:\n  stop: ~\n", "hooks:\n  stop: # was ~\n    - command: ours\n"},
		{"comments stay with their entries", YAML,
			"hooks:\n  stop:\n  - command: x\n    # timeout: 5\n\n  # next\n  go: []\n",
			"hooks:\n  stop:\n  - command: x\n    # timeout: 5\n  - command: ours\n\n  # next\n  go: []\n"},
		{"block scalar that keeps its blank lines", YAML,
			"hooks:\n  stop:\n    - command: |+\n        x\n        # y\n\nz: 1\n",
			"hooks:\n  stop:\n    - command: |+\n        x\n        # y\n\n    - command: ours\nz: 1\n"},
		{"block scalar without a final newline", YAML,
			"a: |\n  hooks:",
			"hooks:\n  stop:\n    - command: ours\na: |\n  hooks:"},
		{"flow list", YAML,
			"hooks:\n  stop: [{command: 'é, ]''s'}] # ]\n",
			"hooks:\n  stop: [{command: 'é, ]''s'}, {command: \"ours\"}] # ]\n"},
		{"flow list with a trailing comma", YAML,
			"hooks:\n  stop: [\n    {command: x}, # mine\n  ]\n",
			"hooks:\n  stop: [\n    {command: x}, # mine\n    {\n      command: \"ours\"\n    },\n  ]\n"},
		{"one line", JSON, `{"hooks": {"stop": [{}]}}`, `{"hooks": {"stop": [{}, {"command": "ours"}]}}`},
		{"empty event", JSON, `{"hooks": {"stop": []}}`, `{"hooks": {"stop": [ {"command": "ours"}]}}`},
		{"null hooks", JSON, `{"hooks": null}`, `{"hooks": {  "stop": [{"command": "ours"}]}}`},
		{"tabs and a comment", JSONWithComments,
			"{\n\t\"hooks\": {\n\t\t\"stop\": [\n\t\t\t{} // mine\n\t\t]\n\t}\n} // end",
			"{\n\t\"hooks\": {\n\t\t\"stop\": [\n\t\t\t{}, // mine\n\t\t\t{\n\t\t\t\t\"command\": \"ours\"\n\t\t\t}\n\t\t]\n\t}\n} // end"},
		{"the style of the nearest list", YAML,
			"a:\n  - b\nhooks:\n  go:\n  - c\n",
			"a:\n  - b\nhooks:\n  go:\n  - c\n  stop:\n  - command: ours\n"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := added(tt.before, tt.syntax, simpleItem, "stop")
			if err != nil || got != tt.after {
				t.Fatalf("added: %v\n%s\nwant:\n%s", err, got, tt.after)
			}
			if back, err := removed(got, tt.syntax); err != nil || back != tt.before {
				t.Errorf("removed: %v\n%q\nwant:\n%q", err, back, tt.before)
			}
		})
	}
}

func TestRefusedText(t *testing.T) {
	tests := []struct {
		syntax     Syntax
		text, want string
	}{
		{YAML, "hooks: [\n", "line 1"},
		{YAML, "- a\n", "the top level is not"},
		{YAML, "hooks: [a]\n", `"hooks" is not`},
		{YAML, "hooks:\n  stop: x\n", `"stop" is not a list`},
		{YAML, "a: 1\n---\nb: 2\n", "more than one"},
		{YAML, "a: &x [*x]\n", "contains itself"},
		{YAML, "hooks:\n  stop: &x\n    - command: a\n  go: *x\n", "anchor"},
		{YAML, "hooks:\n  go: &x\n    - command: a\n  stop: *x\n", "anchor"},
		{YAML, "base: &x\n  stop: [{command: a}]\nhooks:\n  <<: *x\n", "anchor"},
		{YAML, "\xff\xfea\x00", "UTF-8"},
		{JSON, "{\n// note\n}", "line 2: comments"},
		{JSON, `{"hooks": `, "unexpected EOF"},
		{JSON, `{"hooks": {"stop": {}}}`, `"stop" is not a list`},
		{JSONWithComments, "{\n\"a\": [1,]}", "line 2: trailing comma"},
	}
	for _, tt := range tests {
		_, err := added(tt.text, tt.syntax, simpleItem, "stop")
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q: got %v, want an error with %q", tt.text, err, tt.want)
		}
	}
}
