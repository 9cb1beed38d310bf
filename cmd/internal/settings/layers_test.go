package settings

import (
	"reflect"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

func TestTheTablesDefaultsAreTheLibrarys(t *testing.T) {
	s := &Settings{unreadable: map[string]error{}}
	for _, setting := range s.table() {
		s.apply(setting)
	}
	if want := porcelain.DefaultOptions(); !reflect.DeepEqual(s.Options, want) {
		t.Errorf("got %+v, want %+v", s.Options, want)
	}
}

func TestWhichOriginWins(t *testing.T) {
	pr, direct := git.Setting{Name: "flow", Value: "PR"}, git.Setting{Name: "flow", Value: "direct"}
	off := git.Setting{Name: "pull-dirty", Value: "off"}
	for _, tt := range []struct {
		name, file, env string
		own             []git.Setting
		want            bool
		problems        int
	}{
		{name: "the default"},
		{name: "the flow changes the default", own: []git.Setting{pr}, want: true},
		{name: "the flow changes it back", file: "GIT_HOOK_FLOW=pr", own: []git.Setting{direct}},
		{name: "the last entry", own: []git.Setting{pr, direct}},
		{name: "the file beats the flow", file: "GIT_HOOK_PULL_DIRTY=off", own: []git.Setting{pr}},
		{name: "git beats the file", file: "GIT_HOOK_PULL_DIRTY=on", own: []git.Setting{off}},
		{name: "the environment beats git", env: "GIT_HOOK_PULL_DIRTY=on", own: []git.Setting{off}, want: true},
		{name: "a bad value", own: []git.Setting{pr, {Name: "pull-dirty", Value: "half"}}, want: true, problems: 1},
		{name: "a bad value elsewhere is not repeated", env: "GIT_HOOK_PUSH=half", own: []git.Setting{off}},
	} {
		s := load(t, homeWith(t, tt.file), tt.env)
		if got, problems := s.forWorktree(s.Options, tt.own); got.PullDirty != tt.want || len(problems) != tt.problems {
			t.Errorf("%s: got %t, %v", tt.name, got.PullDirty, problems)
		}
	}
}

func TestASettingOutOfItsReachIsIgnored(t *testing.T) {
	const address = "https://example.com/team/shop"
	s := load(t, homeWith(t, "GIT_HOOK_FORGE_URL="+address))
	here := s.with(s.Options, []git.Setting{{Name: "roots", Value: "*"}, {Name: "forge-url", Value: address, Everywhere: true}})
	if o := here.Options; o.ForgeURL != "" || !reflect.DeepEqual(o.Scope, s.Options.Scope) || len(here.Ignored) != 2 || len(s.Ignored) != 1 {
		t.Errorf("got %+v, %v, %v", o, here.Ignored, s.Ignored)
	}
}

func TestTheFileKeepsAnyText(t *testing.T) {
	home := homeWith(t, "# mine\r\nGIT_HOOK_PUSH=off\r\n")
	for _, text := range []string{"make test", `test "${X}" = 'a#b' \`, "one\n\"two\" ${HOME} \\n", "-x"} {
		if err := load(t, home).SetForAll(Change{Name: "check", Text: text}); err != nil {
			t.Fatal(err)
		}
		if got := load(t, home).Options.Check; got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
	if err := load(t, home).SetForAll(Change{Name: "GIT_HOOK_CHECK", Unset: true}); err != nil {
		t.Fatal(err)
	}
	if text, _ := readText(load(t, home).File); text != "# mine\r\nGIT_HOOK_PUSH=off\r\n" {
		t.Errorf("got %q", text)
	}
}
