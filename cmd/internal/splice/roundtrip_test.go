package splice

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func nestedItem() *Node {
	return Mapping(Field("command", String("ours")), Field("matcher", String("^(?!a|b$)")), Field("events", List(String("a"), Number(5))))
}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

// drawYAML writes a config.yaml in one of the ways that people do.
func drawYAML(t *rapid.T) string {
	other := func(key string) string {
		return pick(t, "", "\n", "# é\n", key+": 1 # c\n", key+":\n>- x\n", key+": |\n>hooks:\n># x\n", key+": |+\n>x\n\n",
			key+": \"x\n># y\"\n", key+": &"+key+"\n>k: v\n"+key+"2: *"+key+"\n")
	}
	event := func(key string) string {
		return pick(t, "", ">"+key+":"+pick(t, "\n", " \n", " []\n", "   [ ] # c\n", " null\n", " # c\n", "\n>># c\n",
			"\n>- command: x\n", "\n>>-   command: x\n\n", "\n>>-\n>>  # c\n>>  command: x\n>>  # d\n",
			" [{command: \"é]\\\"\"}]\n", " [a, ]\n", " [\n>>{command: x} # c\n>]\n", " [ # c\n>]\n"))
	}
	hooks := pick(t, "", "hooks: {}\n", "hooks: ~ # c\n", "hooks: {start: [], stop: [{command: x}]}\n", "hooks: { stop: null }\n",
		"\"hooks\":\n"+event("start")+pick(t, "", "\n", "# c\n")+event("stop")+event("outbound"))
	text := pick(t, "", "---\n") + other("a") + hooks + other("z")
	return strings.ReplaceAll(text, ">", pick(t, "  ", "    ", " "))
}

// drawJSON writes a settings file with any white space and comments between its tokens.
func drawJSON(t *rapid.T) string {
	events := pick(t, `null`, `{ }`, `{ "start" : [ ] }`, `{ "stop" : null , "x" : [ ] }`, `{ "start" : [ { "hooks" : [ ] } ] , "stop" : [ 1 , 2 ] }`)
	var b strings.Builder
	for token := range strings.FieldsSeq(pick(t, ``, `{ }`, `{ "é" : "/" }`, `{ "hooks" : `+events+` }`, `{ "a" : 1 , "hooks" : `+events+` , "z" : [ ] }`)) {
		b.WriteString(token + pick(t, "", " ", "  ", "\n", "\n  ", "\n\t", " // c \n", "/* c */"))
	}
	return pick(t, "", "\n") + b.String()
}

func TestRoundTrip(t *testing.T) {
	for name, draw := range map[string]func(*rapid.T) string{"yaml": drawYAML, "json": drawJSON} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			syntax := JSONWithComments
			if name == "yaml" {
				syntax = YAML
			}
			text := pick(t, "", byteOrderMark) + strings.ReplaceAll(draw(t), "\n", pick(t, "\n", "\r\n"))
			if rapid.Bool().Draw(t, "no final newline") {
				text = strings.TrimRight(text, "\r\n")
			}
			edited, err := added(text, syntax, nestedItem, "start", pick(t, "stop", "outbound"))
			if err != nil {
				t.Fatalf("adding to %q: %v", text, err)
			}
			if back, err := removed(edited, syntax); err != nil || back != text {
				t.Fatalf("%q came back as %q, by way of %q: %v", text, back, edited, err)
			}
		}))
	}
}

// Any text may be refused. One that takes items must give them up again, and mean what it did.
func FuzzRoundTrip(f *testing.F) {
	f.Add("a: |\n  x\nhooks:\n  start: [] # c\n  stop:\n  - command: 'x'\n", true)
	f.Add("hooks: {start: [{a: \"b\"}, ], stop: }\n", true)
	f.Add("{\n  \"hooks\": {\"stop\": [{}], \"start\": null} // c\n}\n", false)
	f.Fuzz(func(t *testing.T, text string, yaml bool) {
		syntax := JSONWithComments
		if yaml {
			syntax = YAML
		}
		edited, err := added(text, syntax, nestedItem, "start", "stop")
		if err != nil || strings.Contains(text, "ours") {
			return
		}
		back, err := removed(edited, syntax)
		if err != nil {
			t.Fatalf("removing from %q: %v", edited, err)
		}
		again, err := added(back, syntax, nestedItem, "start", "stop")
		first, _ := Parse(edited, syntax)
		second, _ := Parse(again, syntax)
		if err != nil || !Equal(first.Root(), second.Root()) {
			t.Fatalf("%q came back as %q: %v", text, back, err)
		}
	})
}
