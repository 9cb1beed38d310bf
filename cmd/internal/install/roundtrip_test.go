package install

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func twoEvents(format Format) Target {
	return jsonTarget(format, Entry{Event: "start", Timeout: 5}, Entry{Event: "stop", Matcher: "^(?!a|b$)", Timeout: 25})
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
			target, o := twoEvents(JSONWithComments), Options{Binary: binary}
			if name == "yaml" {
				target.Format, o.Webhook = HermesYAML, pick(t, "", "http://example.com/hook")
			}
			text := pick(t, "", byteOrderMark) + strings.ReplaceAll(draw(t), "\n", pick(t, "\n", "\r\n"))
			if rapid.Bool().Draw(t, "no final newline") {
				text = strings.TrimRight(text, "\r\n")
			}
			installed, err := withHooks(text, target, o)
			if err != nil {
				t.Fatalf("installing into %q: %v", text, err)
			}
			if again, err := withHooks(installed, target, o); err != nil || again != installed {
				t.Fatalf("a second install changed %q to %q: %v", installed, again, err)
			}
			if back, err := withoutHooks(installed, target); err != nil || back != text {
				t.Fatalf("%q came back as %q, by way of %q: %v", text, back, installed, err)
			}
		}))
	}
}

// Any text may be refused. One that takes our entries must give them up again, and mean what it did.
func FuzzRoundTrip(f *testing.F) {
	f.Add("a: |\n  x\nhooks:\n  start: [] # c\n  stop:\n  - command: 'x'\n", true)
	f.Add("hooks: {start: [{a: \"b\"}, ], stop: }\n", true)
	f.Add("{\n  \"hooks\": {\"stop\": [{}], \"start\": null} // c\n}\n", false)
	f.Fuzz(func(t *testing.T, text string, yaml bool) {
		target := twoEvents(JSONWithComments)
		if yaml {
			target.Format = HermesYAML
		}
		installed, err := withHooks(text, target, Options{Binary: binary})
		if err != nil || strings.Contains(text, program) {
			return
		}
		back, err := withoutHooks(installed, target)
		if err != nil {
			t.Fatalf("uninstalling from %q: %v", installed, err)
		}
		if again, err := withHooks(back, target, Options{Binary: binary}); err != nil || !sameMeaning(t, installed, again, target.Format) {
			t.Fatalf("%q came back as %q: %v", text, back, err)
		}
	})
}

func sameMeaning(t *testing.T, a, b string, format Format) bool {
	t.Helper()
	return equal(must(parseDocument(a, format))(t).root, must(parseDocument(b, format))(t).root)
}
