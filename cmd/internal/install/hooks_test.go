package install

import (
	"strings"
	"testing"
)

const binary = "/opt/bin/hermes-git"

func hermesTarget(entries ...Entry) Target {
	return Target{Host: "hermes", Format: HermesYAML, Entries: entries}
}

func jsonTarget(format Format, entries ...Entry) Target {
	return Target{Host: "agent", Format: format, Entries: entries}
}

// withHooks returns the text with our entries set to the target's.
func withHooks(text string, t Target, o Options) (string, error) {
	d, err := parseDocument(text, t.Format)
	if err != nil {
		return "", err
	}
	err = t.owner(o, "").setHooks(d, t.wantedHooks(o))
	return d.String(), err
}

func withoutHooks(text string, t Target) (string, error) {
	t.Entries = nil
	return withHooks(text, t, Options{Binary: binary})
}

// expand fills in the abbreviations that keep the tables readable.
func expand(s string) string {
	const shellCommand = `"'` + binary + `' hook agent 2>/dev/null || true"`
	return strings.NewReplacer(
		"CMD", binary+" hook hermes",
		"SH", shellCommand,
		"ENTRY", `{"type": "command", "command": `+shellCommand+`}`,
	).Replace(s)
}

func TestInstallAndUninstallText(t *testing.T) {
	yaml := hermesTarget(Entry{Event: "stop"})
	strict, commented := jsonTarget(JSON, Entry{Event: "Stop"}), jsonTarget(JSONWithComments, Entry{Event: "Stop"})
	tests := []struct {
		name          string
		target        Target
		before, after string
	}{
		{"empty YAML", yaml, "", "hooks:\n  stop:\n    - command: CMD\n"},
		{"only comments", yaml, "# hooks:\n", "# hooks:\nhooks:\n  stop:\n    - command: CMD\n"},
		{"four spaces and level lists", yaml,
			"a:\n    b:\n    - c\n",
			"a:\n    b:\n    - c\nhooks:\n    stop:\n    - command: CMD\n"},
		{"BOM, CRLF and no final newline", yaml,
			"\uFEFFa: é\r\nb: 2",
			"\uFEFFa: é\r\nb: 2\r\nhooks:\r\n  stop:\r\n    - command: CMD"},
		{"document markers", yaml, "---\na: 1\n...\n", "---\na: 1\nhooks:\n  stop:\n    - command: CMD\n...\n"},
		{"empty hooks", yaml,
			"hooks: {}  # none\nz: 1\n",
			"hooks: # was {}  # none\n  stop:\n    - command: CMD\nz: 1\n"},
		{"bare event", yaml, "hooks:\n  stop:\n", "hooks:\n  stop: # was empty\n    - command: CMD\n"},
		{"null event", yaml, "hooks:\n  stop: ~\n", "hooks:\n  stop: # was ~\n    - command: CMD\n"},
		{"comments stay with their entries", yaml,
			"hooks:\n  stop:\n  - command: x\n    # timeout: 5\n\n  # next\n  go: []\n",
			"hooks:\n  stop:\n  - command: x\n    # timeout: 5\n  - command: CMD\n\n  # next\n  go: []\n"},
		{"block scalar that keeps its blank lines", yaml,
			"hooks:\n  stop:\n    - command: |+\n        x\n        # y\n\nz: 1\n",
			"hooks:\n  stop:\n    - command: |+\n        x\n        # y\n\n    - command: CMD\nz: 1\n"},
		{"block scalar without a final newline", yaml,
			"a: |\n  hooks:",
			"hooks:\n  stop:\n    - command: CMD\na: |\n  hooks:"},
		{"flow list", yaml,
			"hooks:\n  stop: [{command: 'é, ]''s'}] # ]\n",
			"hooks:\n  stop: [{command: 'é, ]''s'}, {command: \"CMD\"}] # ]\n"},
		{"flow list with a trailing comma", yaml,
			"hooks:\n  stop: [\n    {command: x}, # mine\n  ]\n",
			"hooks:\n  stop: [\n    {command: x}, # mine\n    {\n      command: \"CMD\"\n    },\n  ]\n"},
		{"hand-wired verb", yaml,
			"hooks:\n  stop:\n    - command: hermes-git sync-base --hook hermes\n    - command: /bin/other hook hermes\n",
			"hooks:\n  stop:\n    - command: hermes-git sync-base --hook hermes\n    - command: /bin/other hook hermes\n    - command: CMD\n"},

		{"compact JSON", strict, `{"a":1}`, `{"a":1,"hooks":{"Stop":[{"hooks":[{"type":"command","command":SH}]}]}}`},
		{"one line", strict, `{"hooks": {"Stop": [{}]}}`, `{"hooks": {"Stop": [{}, {"hooks": [ENTRY]}]}}`},
		{"empty event", strict, `{"hooks": {"Stop": []}}`, `{"hooks": {"Stop": [ {"hooks": [ENTRY]}]}}`},
		{"null hooks", strict, `{"hooks": null}`, `{"hooks": {  "Stop": [{"hooks": [ENTRY]}]}}`},
		{"tabs and a comment", commented,
			"{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{} // mine\n\t\t]\n\t}\n} // end",
			"{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t{}, // mine\n\t\t\t{\n\t\t\t\t\"hooks\": [\n\t\t\t\t\t{\n" +
				"\t\t\t\t\t\t\"type\": \"command\",\n\t\t\t\t\t\t\"command\": SH\n\t\t\t\t\t}\n\t\t\t\t]\n\t\t\t}\n\t\t]\n\t}\n} // end"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := withHooks(tt.before, tt.target, Options{Binary: binary})
			if want := expand(tt.after); err != nil || got != want {
				t.Fatalf("installed: %v\n%s\nwant:\n%s", err, got, want)
			}
			if back, err := withoutHooks(got, tt.target); err != nil || back != tt.before {
				t.Errorf("uninstalled: %v\n%q\nwant:\n%q", err, back, tt.before)
			}
		})
	}
}

func TestEntriesThatAreAlreadyThere(t *testing.T) {
	const old = `{"type": "command", "command": "'/old/hermes-git' hook agent 2>/dev/null || true"}`
	tests := []struct {
		name                           string
		target                         Target
		before, installed, uninstalled string
	}{
		{"rewritten by Hermes", hermesTarget(Entry{Event: "stop", Timeout: 5}),
			"hooks:\n  stop:\n  - timeout: 5\n    command: '/old place/hermes-git'' x'\n  - command: '''/old place/hermes-git''\n      hook hermes'\n  - command: y\nz: 1\n",
			"hooks:\n  stop:\n  - timeout: 5\n    command: '/old place/hermes-git'' x'\n  - command: CMD\n    timeout: 5\n  - command: y\nz: 1\n",
			"hooks:\n  stop:\n  - timeout: 5\n    command: '/old place/hermes-git'' x'\n  - command: y\nz: 1\n"},
		{"an event that is no longer wanted", hermesTarget(Entry{Event: "stop"}),
			"hooks:\n  gone:\n  - command: CMD\nz: 1\n", "hooks:\n  stop:\n  - command: CMD\nz: 1\n", "z: 1\n"},
		{"a comment added since", hermesTarget(Entry{Event: "stop"}),
			"hooks:\n  stop: # was slow\n  - command: CMD\n", "hooks:\n  stop: # was slow\n  - command: CMD\n", "hooks:\n  stop: # was slow\n"},
		{"keeps its position", jsonTarget(JSON, Entry{Event: "Stop"}),
			`{"hooks": {"Stop": [{"hooks": [` + old + `]}, {}]}}`,
			`{"hooks": {"Stop": [{"hooks": [ENTRY]}, {}]}}`,
			`{"hooks": {"Stop": [{}]}}`},
		{"shares a group", jsonTarget(JSON, Entry{Event: "Stop"}),
			`{"hooks": {"Stop": [{"hooks": [` + old + `, {"command": "x"}]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [ENTRY, {"command": "x"}]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}`},
		{"shares a group with another matcher", jsonTarget(JSON, Entry{Event: "Stop", Matcher: "^(?!A)"}),
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}, ENTRY]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}, {"matcher": "^(?!A)", "hooks": [ENTRY]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}`},
		{"twice", jsonTarget(JSON, Entry{Event: "Stop"}),
			`{"hooks": {"Stop": [{"hooks": [ENTRY, ENTRY]}]}}`, `{"hooks": {"Stop": [{"hooks": [ENTRY]}]}}`, `{}`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got, err := withHooks(expand(tt.before), tt.target, Options{Binary: binary}); err != nil || got != expand(tt.installed) {
				t.Errorf("installed: %v\n%s\nwant:\n%s", err, got, expand(tt.installed))
			}
			if got, err := withoutHooks(expand(tt.before), tt.target); err != nil || got != tt.uninstalled {
				t.Errorf("uninstalled: %v\n%s\nwant:\n%s", err, got, tt.uninstalled)
			}
		})
	}
}

func TestRefusedText(t *testing.T) {
	tests := []struct {
		format     Format
		text, want string
	}{
		{HermesYAML, "hooks: [\n", "line 1"},
		{HermesYAML, "- a\n", "the top level is not"},
		{HermesYAML, "hooks: [a]\n", `"hooks" is not`},
		{HermesYAML, "hooks:\n  stop: x\n", `"stop" is not a list`},
		{HermesYAML, "a: 1\n---\nb: 2\n", "more than one"},
		{HermesYAML, "a: &x [*x]\n", "contains itself"},
		{HermesYAML, "hooks:\n  stop: &x\n    - command: a\n  go: *x\n", "anchor"},
		{HermesYAML, "hooks:\n  go: &x\n    - command: a\n  stop: *x\n", "anchor"},
		{HermesYAML, "base: &x\n  stop: [{command: a}]\nhooks:\n  <<: *x\n", "anchor"},
		{HermesYAML, "\xff\xfea\x00", "UTF-8"},
		{JSON, "{\n// note\n}", "line 2: comments"},
		{JSON, `{"hooks": `, "unexpected EOF"},
		{JSON, `{"hooks": {"stop": {}}}`, `"stop" is not a list`},
		{JSONWithComments, "{\n\"a\": [1,]}", "line 2: trailing comma"},
	}
	for _, tt := range tests {
		_, err := withHooks(tt.text, jsonTarget(tt.format, Entry{Event: "stop"}), Options{Binary: binary})
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q: got %v, want an error with %q", tt.text, err, tt.want)
		}
	}
}

func TestCommandsSurviveAnyPath(t *testing.T) {
	for _, path := range []string{binary, "/my tools/hg", `/it's/"x"\`, "/a/${HOME}/$USER/$", "/é/*/{a,b}/#: ~"} {
		for _, target := range []Target{hermesTarget(Entry{Event: "stop"}), jsonTarget(JSON, Entry{Event: "Stop"})} {
			o, command := Options{Binary: path}, target.command(path)
			if got := target.owner(o, "").binary(command); got != path {
				t.Errorf("%s runs %q, want %q", command, got, path)
			}
			if strings.Contains(command, "${") || strings.Contains(command, "$U") {
				t.Errorf("a host would expand a variable in %s", command)
			}
			if _, err := withHooks("", target, o); err != nil {
				t.Errorf("%s: %v", command, err)
			}
		}
	}
}
