package install

import (
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

const binary = "/opt/bin/hermes-git"

func hermesTarget(entries ...Entry) Target {
	return Target{Host: "hermes", Layout: Hermes, Syntax: splice.YAML, Entries: entries}
}

// targetIn has the layout that hosts use with the syntax.
func targetIn(syntax splice.Syntax, entries ...Entry) Target {
	target := Target{Host: "agent", Syntax: syntax, Entries: entries}
	if syntax == splice.YAML {
		target.Layout = Hermes
	}
	return target
}

func twoEvents(syntax splice.Syntax) Target {
	return targetIn(syntax, Entry{Event: "start", Timeout: 5}, Entry{Event: "stop", Matcher: "^(?!a|b$)", Timeout: 25})
}

// withHooks returns the text with our entries set to the target's.
func withHooks(text string, t Target, o Options) (string, error) {
	d, err := splice.Parse(text, t.Syntax)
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
	strict := targetIn(splice.JSON, Entry{Event: "Stop"})
	tests := []struct {
		name          string
		target        Target
		before, after string
	}{
		{"empty YAML", yaml, "", "hooks:\n  stop:\n    - command: CMD\n"},
		{"hand-wired verb", yaml,
			"hooks:\n  stop:\n    - command: hermes-git sync-base --hook hermes\n    - command: /bin/other hook hermes\n",
			"hooks:\n  stop:\n    - command: hermes-git sync-base --hook hermes\n    - command: /bin/other hook hermes\n    - command: CMD\n"},

		{"compact JSON", strict, `{"a":1}`, `{"a":1,"hooks":{"Stop":[{"hooks":[{"type":"command","command":SH}]}]}}`},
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
		{"keeps its position", targetIn(splice.JSON, Entry{Event: "Stop"}),
			`{"hooks": {"Stop": [{"hooks": [` + old + `]}, {}]}}`,
			`{"hooks": {"Stop": [{"hooks": [ENTRY]}, {}]}}`,
			`{"hooks": {"Stop": [{}]}}`},
		{"shares a group", targetIn(splice.JSON, Entry{Event: "Stop"}),
			`{"hooks": {"Stop": [{"hooks": [` + old + `, {"command": "x"}]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [ENTRY, {"command": "x"}]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}`},
		{"shares a group with another matcher", targetIn(splice.JSON, Entry{Event: "Stop", Matcher: "^(?!A)"}),
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}, ENTRY]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}, {"matcher": "^(?!A)", "hooks": [ENTRY]}]}}`,
			`{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}`},
		{"twice", targetIn(splice.JSON, Entry{Event: "Stop"}),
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
		syntax     splice.Syntax
		text, want string
	}{
		{splice.YAML, "hooks: [a]\n", `"hooks" is not`},
		{splice.JSON, `{"hooks": {"stop": {}}}`, `"stop" is not a list`},
	}
	for _, tt := range tests {
		_, err := withHooks(tt.text, targetIn(tt.syntax, Entry{Event: "stop"}), Options{Binary: binary})
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q: got %v, want an error with %q", tt.text, err, tt.want)
		}
	}
}

func TestCommandsSurviveAnyPath(t *testing.T) {
	for _, path := range []string{binary, "/my tools/hg", `/it's/"x"\`, "/a/${HOME}/$USER/$", "/é/*/{a,b}/#: ~"} {
		for _, target := range []Target{hermesTarget(Entry{Event: "stop"}), targetIn(splice.JSON, Entry{Event: "Stop"})} {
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
