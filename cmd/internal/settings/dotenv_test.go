package settings

import (
	"slices"
	"testing"
)

var someEnv = map[string]string{"X": "ex", "HOME": "/home/user"}

// The wanted values are what python-dotenv reads.
func TestTheSecretReadsAsInHermes(t *testing.T) {
	for written, want := range map[string]string{
		`a#b`: "a#b", `#ab`: "#ab", `a #b`: "a", ` # none`: "", `a$X`: "a$X", `"a$X"`: "a$X", `a$$b$`: "a$$b$", `a\$X`: `a\$X`,
		`a${X}b`: "aexb", `'${X}'`: "ex", `${UNSET:-d}`: "d", `\${X}`: `\ex`, `${X`: "${X", `a'b"c`: `a'b"c`, `a\nb`: `a\nb`,
		`"a\nb\q"`: "a\nb\\q", `'a\'b\\\n'`: `a'b\\n`, `"a # b" # c`: "a # b", `  a b  `: "a b", `a=b==`: "a=b==", "'a\nb'": "a\nb",
	} {
		values, bad := parse(secretName+"="+written+"\n", someEnv)
		if got := values[secretName]; got != want || bad != nil {
			t.Errorf("%s: got %q and bad lines %v, want %q", written, got, bad, want)
		}
	}
}

func TestVariablesInOtherSettings(t *testing.T) {
	for _, tt := range []struct{ text, name, want string }{
		{"GIT_HOOK_ROOTS=$HOME/a:${HOME}/b", rootsName, "/home/user/a:/home/user/b"},
		{"CODE=/srv\nGIT_HOOK_ROOTS=$CODE/a", rootsName, "/srv/a"},
		{`GIT_HOOK_ROOTS='/srv/$HOME'`, rootsName, "/srv/$HOME"},
		{`GIT_HOOK_ROOTS="/srv/it's \$HOME"`, rootsName, "/srv/it's $HOME"},
		{"GIT_HOOK_COMMIT_MSG=fix#12 for $X", "GIT_HOOK_COMMIT_MSG", "fix#12 for $X"},
		{`GIT_HOOK_COMMIT_MSG_CMD='echo ${X}'`, "GIT_HOOK_COMMIT_MSG_CMD", "echo ${X}"},
		{"GIT_HOOK_PUSH: off\ngit_hook_push=on", "GIT_HOOK_PUSH", "off"},
	} {
		if values, _ := parse(tt.text, someEnv); values[tt.name] != tt.want {
			t.Errorf("%s: got %q, want %q", tt.text, values[tt.name], tt.want)
		}
	}
}

func TestBadLinesAreCountedPastAValueOfTwoLines(t *testing.T) {
	values, bad := parse("A='1\n2'\nB=\"open\nC='closed' and more\nD=4", nil)
	if !slices.Equal(bad, []int{3, 4}) || len(values) != 2 || values["D"] != "4" {
		t.Errorf("got %q and bad lines %v", values, bad)
	}
}
