package install

import (
	"os"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

func TestInspect(t *testing.T) {
	type damage func(*testing.T, Target, Options)
	replace := func(from, to string) damage {
		return func(t *testing.T, target Target, _ Options) {
			write(t, target.Settings, strings.Replace(read(t, target.Settings), from, to, 1))
		}
	}
	approvals := func(text string) damage {
		return func(t *testing.T, target Target, _ Options) { write(t, target.approvalsPath(), text) }
	}
	const ignored = `{"/opt/hook": {"sha256": "0"}}`
	tests := []struct {
		name    string
		syntax  splice.Syntax
		damage  damage
		want    string // in the first problem
		warning bool
	}{
		{"healthy", splice.JSON, replace("", ""), "", false},
		{"shell hooks", splice.YAML, replace("", ""), "TUI", true},
		{"shell hooks where the TUI is the default", splice.YAML, replace("", "display: {interface: tui}\n"), "TUI", false},
		{"no matcher", splice.JSON, replace(`"matcher": "^(?!a|b$)",`, ""), "the hooks work", true},
		{"another timeout", splice.JSON, replace(`"timeout": 25`, `"timeout": 3`), "the hooks work", true},
		{"healthy webhook", splice.YAML, func(t *testing.T, target Target, o Options) {
			apply(t, Install, target, Options{Binary: o.Binary, Webhook: "http://example.com/hook"})
		}, "", false},
		{"comment", splice.JSON, replace("{", "{ // c"), "cannot parse", false},
		{"missing entry", splice.JSON, replace(" hook agent", " scan"), "missing for start", false},
		{"old matcher", splice.JSON, replace("a|b", "a"), "out of date for stop", false},
		{"long timeout", splice.YAML, replace("timeout: 25", "timeout: 30"), "under 30 s", false},
		{"binary gone", splice.JSON, func(t *testing.T, _ Target, o Options) { check(t, os.Remove(o.Binary)) }, "does not exist", false},
		{"binary not executable", splice.JSON, func(t *testing.T, _ Target, o Options) { check(t, os.Chmod(o.Binary, 0o644)) }, "not executable", false},
		{"both modes", splice.YAML, replace("hooks:\n", "hooks:\n  outbound: [{name: hermes-git, url: x}]\n"), "both", false},
		{"Python plugin", splice.YAML, replace("", "plugins: {enabled: [git-hook]}\n"), "git-hook", true},
		{"Python plugin disabled", splice.YAML, replace("", "plugins: {enabled: [git-hook], disabled: [git-hook]}\n"), "TUI", true},
		{"no approvals", splice.YAML, approvals("{}"), "lacks approvals for start, stop", false},
		{"broken approvals", splice.YAML, approvals("{"), "cannot parse", false},
		{"ignored format", splice.YAML, approvals(ignored), "sha256", false},
		{"ignored format beside good approvals", splice.YAML, func(t *testing.T, target Target, o Options) {
			write(t, target.approvalsPath(), ignored)
			apply(t, Install, target, o)
		}, "sha256", true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			target, o := newHome(t, tt.syntax)
			apply(t, Install, target, o)
			tt.damage(t, target, o)
			installed, problems := Inspect(target, o)
			if !installed || (len(problems) == 0) != (tt.want == "") {
				t.Fatalf("installed = %v, problems = %+v", installed, problems)
			}
			if tt.want != "" && (!strings.Contains(problems[0].What, tt.want) || problems[0].Warning != tt.warning || problems[0].Fix == "") {
				t.Errorf("got %+v, want %q with warning=%v", problems[0], tt.want, tt.warning)
			}
		})
	}
}

func TestInspectPassesOverAHostWithoutOurEntries(t *testing.T) {
	target, o := newHome(t, splice.YAML)
	for _, text := range []string{"", "plugins: {enabled: [git-hook]}\n"} {
		write(t, target.Settings, text)
		if installed, problems := Inspect(target, o); installed || len(problems) > 0 {
			t.Errorf("%q: installed = %v, problems = %+v", text, installed, problems)
		}
	}
}

func TestInspectNamesAFileThatInstallWouldRefuse(t *testing.T) {
	target, o := newHome(t, splice.YAML)
	write(t, target.Settings, "hooks: [\n")
	if installed, problems := Inspect(target, o); installed || len(problems) != 1 || !strings.Contains(problems[0].What, target.Settings) {
		t.Errorf("installed = %v, problems = %+v", installed, problems)
	}
}
