package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

func read(t *testing.T, path string) string {
	t.Helper()
	return must(readFile(path))(t).text
}

// newHome returns a target whose folder does not exist yet, and a binary that does.
func newHome(t *testing.T, syntax splice.Syntax) (Target, Options) {
	dir := t.TempDir()
	target, o := twoEvents(syntax), Options{Binary: filepath.Join(dir, "hermes-git")}
	target.Settings, target.SkillDir = filepath.Join(dir, "home", "settings"), filepath.Join(dir, "home", "skills")
	if syntax != splice.YAML {
		target.Blank = "{}\n"
	}
	check(t, os.WriteFile(o.Binary, nil, 0o755))
	return target, o
}

func apply(t *testing.T, verb func(Target, Options) (*Plan, error), target Target, o Options) {
	t.Helper()
	check(t, must(verb(target, o))(t).Apply())
}

func TestFreshHome(t *testing.T) {
	target, o := newHome(t, splice.YAML)
	apply(t, Uninstall, target, o)
	plan := must(Install(target, o))(t)
	if _, err := os.Stat(filepath.Dir(target.Settings)); err == nil {
		t.Fatal("planning, or an uninstall with nothing to do, created the folder")
	}
	if want := []string{target.Settings, target.approvalsPath(), target.skillPath()}; !slices.Equal(plan.Files(), want) {
		t.Fatalf("files = %q, want %q", plan.Files(), want)
	}
	check(t, plan.Apply())
	for _, path := range plan.Files() {
		if mode := must(os.Stat(path))(t).Mode(); mode != 0o600 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
	if again := must(Install(target, o))(t); len(again.Files()) > 0 {
		t.Errorf("a second install would change:\n%s", again.Diff())
	}
	apply(t, Uninstall, target, o)
	if got := read(t, target.Settings) + read(t, target.approvalsPath()); got != "{\n  \"approvals\": []\n}\n" {
		t.Errorf("uninstall left %q", got)
	}
	if left := must(os.ReadDir(target.SkillDir))(t); len(left) > 0 {
		t.Errorf("uninstall left %v", left)
	}
}

func TestLinksAndModesSurvive(t *testing.T) {
	for _, dangling := range []bool{false, true} {
		target, o := newHome(t, splice.JSON)
		kept, mode := filepath.Join(filepath.Dir(o.Binary), "dotfiles", "settings"), os.FileMode(0o600)
		if !dangling {
			mode = 0o664
			write(t, kept, "{}")
			check(t, os.Chmod(kept, mode))
		}
		check(t, os.Mkdir(filepath.Dir(target.Settings), 0o755))
		check(t, os.Symlink("../dotfiles/settings", target.Settings))
		apply(t, Install, target, o)
		if _, err := os.Readlink(target.Settings); err != nil || !strings.Contains(read(t, kept), o.Binary) {
			t.Errorf("dangling=%v: the link was not written through: %v", dangling, err)
		}
		if got := must(os.Stat(kept))(t).Mode(); got != mode {
			t.Errorf("dangling=%v: mode = %v, want %v", dangling, got, mode)
		}
	}
}

func TestSwitchingBinaryAndMode(t *testing.T) {
	const approvals = `{"v": 1, "approvals": [{"event": "stop", "command": "notify"}]}`
	target, o := newHome(t, splice.YAML)
	write(t, target.approvalsPath(), approvals)
	steps := []struct {
		options         Options
		commands, hooks int // mentions in the two files
	}{
		{Options{Binary: "/old place/another-name"}, 4, 0},
		{o, 4, 0},
		{Options{Binary: o.Binary, Webhook: "http://example.com/one"}, 0, 1},
		{Options{Binary: o.Binary, Webhook: "https://example.com/two"}, 0, 1},
		{o, 4, 0},
	}
	for _, step := range steps {
		apply(t, Install, target, step.options)
		text := read(t, target.Settings) + read(t, target.approvalsPath())
		if strings.Count(text, " hook agent") != step.commands || strings.Count(text, step.options.Binary) != step.commands ||
			strings.Count(text, webhookSecret) != step.hooks || !strings.Contains(text, step.options.Webhook) {
			t.Fatalf("after installing %+v:\n%s", step.options, text)
		}
	}
	apply(t, Uninstall, target, o)
	if got := read(t, target.Settings) + read(t, target.approvalsPath()); got != approvals {
		t.Errorf("uninstall left %q", got)
	}
}

func TestBadOptions(t *testing.T) {
	hermes, _ := newHome(t, splice.YAML)
	for _, o := range []Options{
		{Binary: "hermes-git"}, {Binary: "/a\nb"},
		{Binary: binary, Webhook: "example.com/hook"}, {Binary: binary, Webhook: "ftp://example.com"}, {Binary: binary, Webhook: "http://"},
	} {
		if _, err := Install(hermes, o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestBrokenApprovalsStopThePlan(t *testing.T) {
	target, o := newHome(t, splice.YAML)
	for _, text := range []string{"{", "[]", `{"approvals": {}}`} {
		write(t, target.approvalsPath(), text)
		if _, err := Install(target, o); err == nil || !strings.Contains(err.Error(), target.approvalsPath()) {
			t.Errorf("%s: got %v, want a refusal by name", text, err)
		}
	}
}

func TestApplyKeepsAConcurrentChange(t *testing.T) {
	target, o := newHome(t, splice.YAML)
	plan := must(Install(target, o))(t)
	write(t, target.approvalsPath(), "{}")
	if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), target.approvalsPath()) {
		t.Errorf("got %v, want a refusal by name", err)
	}
	if got := read(t, target.Settings) + read(t, target.approvalsPath()); got != "{}" {
		t.Errorf("the files hold %q", got)
	}
}

func TestAnotherSkillIsLeftAlone(t *testing.T) {
	target, o := newHome(t, splice.JSON)
	write(t, target.skillPath(), "my notes on hermes-git")
	apply(t, Install, target, o)
	apply(t, Uninstall, target, o)
	if got := read(t, target.skillPath()); got != "my notes on hermes-git" {
		t.Errorf("the skill is now %q", got)
	}
}

func TestSkillFrontMatter(t *testing.T) {
	front := must(splice.Parse(strings.Split(skillText(binary), "---\n")[1], splice.YAML))(t).Root()
	if n := len(front.Scalar("description")); front.Scalar("name") != program || n == 0 || n > 60 {
		t.Errorf("name %q, description of %d characters", front.Scalar("name"), n)
	}
}

func TestDiffShowsNoCredentials(t *testing.T) {
	value := strings.Repeat("made-up", 3)
	for _, tt := range []struct {
		syntax splice.Syntax
		text   string
	}{
		{splice.YAML, "anything: " + value + "\n"},
		{splice.YAML, "api_key: " + value},
		{splice.JSON, `{"env":{"SOME_TOKEN":"` + value + `","url":"https://me:` + value + `@example.com"}}`},
	} {
		target, o := newHome(t, tt.syntax)
		write(t, target.Settings, tt.text)
		if diff := must(Install(target, o))(t).Diff(); strings.Contains(diff, value) || !strings.Contains(diff, " hook agent") {
			t.Errorf("diff of %q:\n%s", tt.text, diff)
		}
	}
}

func TestHunks(t *testing.T) {
	const want = "@@ -1,0 +2,1 @@\n+new\n@@ -3,1 +3,0 @@\n-c\n@@ -5,1 +5,1 @@\n-e\n\\ No newline at end of file\n+f\n"
	if got := hunks("a\nb\nc\nd\ne", "a\nnew\nb\nd\nf\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
