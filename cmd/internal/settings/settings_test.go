package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/hermes-git/hermes-git/filters"
)

func homeWith(t *testing.T, config string) string {
	t.Helper()
	home := filters.RealPath(t.TempDir())
	file := filepath.Join(home, ".config/hermes-git/config.env")
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

func load(t *testing.T, home string, env ...string) *Settings {
	t.Helper()
	s, err := Load(append(env, "HOME="+home))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "GIT_HOOK_PUSH=off\nGIT_HOOK_PULL_TIMEOUT_S=1.5\nGIT_HOOK_ROOTS=~/code:!~/code/private\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, saved := range []string{
		clean, "\ufeff" + clean, utf16, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "  # why\n\n"),
		strings.ToLower(clean), strings.ReplaceAll(clean, "GIT_", "export GIT_"), strings.Replace(strings.TrimSpace(clean), "off", `"OFF"`, 1),
	} {
		home := homeWith(t, saved)
		s := load(t, home)
		if o := s.Options; len(s.Problems) > 0 || o.Push || o.PullTimeout != 1500*time.Millisecond || !slices.Equal(o.Scope.Roots, []string{home + "/code", "!" + home + "/code/private"}) {
			t.Errorf("%q: got %+v, %v", saved, o, s.Problems)
		}
	}
}

func TestTheEnvironmentWinsEvenIfEmpty(t *testing.T) {
	s := load(t, homeWith(t, "GIT_HOOK_COMMIT=on\nGIT_HOOK_PUSH=off\n"), "GIT_HOOK_COMMIT=", "GIT_HOOK_PUSH=Yes")
	if s.Options.Commit || !s.Options.Push {
		t.Errorf("got %+v", s.Options)
	}
}

func TestABadValueIsNamedAndTheDefaultApplies(t *testing.T) {
	for _, pair := range []string{
		"GIT_HOOK_PUSH=maybe", "GIT_HOOK_PUSH_TIMEOUT_S=-1", "GIT_HOOK_PUSH_TIMEOUT_S=NaN", "GIT_HOOK_MAX_FILE_MB=inf",
		"GIT_HOOK_MIXED=half", "GIT_HOOK_EXCLUDE=[", "GIT_HOOK_ROOTS=relative", "PROJECTS_ROOT=relative",
	} {
		home := homeWith(t, "")
		s := load(t, home, pair)
		name, _, _ := strings.Cut(pair, "=")
		if len(s.Problems) != 1 || !strings.Contains(s.Problems[0].Error(), name) {
			t.Errorf("%s: got %v", pair, s.Problems)
		}
		if o := s.Options; !o.Push || o.PushTimeout != 20*time.Second || o.MaxFileBytes != 50<<20 || !slices.Equal(o.Scope.Roots, []string{home + "/.hermes/projects"}) {
			t.Errorf("%s: got %+v", pair, o)
		}
	}
}

func TestALimitThatCannotBeReadStopsPublishing(t *testing.T) {
	for config, line := range map[string]string{
		"\nGIT_HOOK_PUSH=\u201coff\u201d":             "line 2 ",
		"# mine\r\nGIT_HOOK_CHECK=\"make test\r\n":    "line 2 ",
		"GIT_HOOK_COMMIT off":                         "line 1 ",
		"GIT_HOOK_FLOW=pull-request":                  "line 1 ",
		"GIT_HOOK_PROTECTED=main,release":             "line 1 ",
		"TRUNK=main\nGIT_HOOK_PROTECTED=$TRUNK":       "line 2 ",
		"GIT_HOOK_EXCLUDE=${UNSET}":                   "line 1 ",
		"GIT_HOOK_ROOTS=~/code:!$UNSET/private":       "line 1 ",
		"GIT_HOOK_ROOTS=~/code,~/work":                "line 1 ",
		"GIT_HOOK_ROOTS=~/a,b":                        "",
		"GIT_HOOK_EXCLUDE=*.{a,b}:~$*:[$]id":          "",
		"GIT_HOOK_EXCLUDE=${UNSET:-}":                 "",
		"TRUNK=main\nGIT_HOOK_PROTECTED=${TRUNK}":     "",
		"GIT_HOOK_PUSH_TIMEOUT_S 3\nGIT_HOOK_MIXED=1": "",
	} {
		home := homeWith(t, config)
		if err := os.Mkdir(home+"/a,b", 0o700); err != nil {
			t.Fatal(err)
		}
		if got := load(t, home).Options.Unreadable; (got == nil) != (line == "") || got != nil && !strings.Contains(got.Error(), line) {
			t.Errorf("%q: got %v", config, got)
		}
	}
}

func TestABadLineCostsOnlyItself(t *testing.T) {
	s := load(t, homeWith(t, "GIT_HOOK_TYPO=1\nnot a setting\nGIT_HOOK_PUSH=off\n"))
	if s.Options.Push || len(s.Problems) != 1 || !strings.HasPrefix(s.Problems[0].Error(), "line 2 ") || !slices.Equal(s.Ignored, []Ignored{{"GIT_HOOK_TYPO", s.File, "is no setting"}}) {
		t.Errorf("push = %t, problems = %v, unknown = %v", s.Options.Push, s.Problems, s.Ignored)
	}
}

func TestEnableAndDisable(t *testing.T) {
	home := homeWith(t, "# mine\nexport GIT_HOOK_ROOTS=/srv/all\nGIT_HOOK_PUSH=off")
	for _, dir := range []string{"/srv/plain", "/srv/it's $1 #1", `/srv/a "b"`, "/srv/all/inner"} {
		for _, enabled := range []bool{true, false, true} {
			if err := load(t, home).SetEnabled(dir, enabled); err != nil {
				t.Fatal(err)
			}
			s := load(t, home)
			if scope := s.Options.Scope; (scope.Verdict(dir) == filters.Enabled) != enabled || scope.Verdict("/srv/all/other") != filters.Enabled || s.Options.Push {
				t.Fatalf("after setting %q to %t: %q", dir, enabled, scope.Roots)
			}
		}
	}
	if text, _ := readText(load(t, home).File); !strings.HasPrefix(text, "# mine\nexport GIT_HOOK_ROOTS=") {
		t.Errorf("got %q", text)
	}
	if load(t, home).SetEnabled("/srv/a:b", true) == nil {
		t.Error("a colon would split the entry")
	}
}

func TestTheManualListsEverySetting(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference.md")
	s, loadErr := Load([]string{"HOME=" + t.TempDir()})
	if err := errors.Join(err, loadErr); err != nil {
		t.Fatal(err)
	}
	for _, setting := range s.table() {
		if name := setting.name(); !strings.Contains(string(page), "`"+name+"`") && !strings.Contains(string(page), "`"+setting.variable+"`") {
			t.Errorf("docs/reference.md lacks %s", name)
		}
	}
}
