package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMostRulesNeedNoGitForASourceFile(t *testing.T) {
	for rule, want := range map[string]bool{
		"": false, "\r\n": false, "# src": false, "!*.go": false, "*.log": false, "/build/": false, "[Oo]bj/": false, "*.py[cod]": false,
		"*": true, "src/": true, "*.go\r\n": true, "**/[a-z]ain.*": true, `ma\in.go  `: true,
	} {
		if got := mayIgnore(rule, []string{"README", "src/main.go"}); got != want {
			t.Errorf("%q: got %v", rule, got)
		}
	}
}

func TestWhatGitIgnoresMayBeIgnored(t *testing.T) {
	top, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	text := func(parts ...string) (s string) {
		for range 1 + random.IntN(4) {
			s += parts[random.IntN(len(parts))]
		}
		return s
	}
	var paths []string
	for n := range 400 {
		folder := filepath.Join(top, fmt.Sprint(n))
		rule := text("a", "b", ".c", "*", "*", "**", "?", "/", "[ab]", "[!x]", "[]x]", "[[:alpha:]]", "[", "]", `\`, " ", "#", "!", "\r", "\n", "é", "\ufeff", "\x00x")
		if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(folder, ignoreFile), []byte(rule), 0o600)); err != nil {
			t.Fatal(err)
		}
		for range 30 {
			paths = append(paths, fmt.Sprint(n, "/", text("a", "b", "a.c", "a/b", "[", "]", " ", "#", "!", "é")))
		}
	}
	git := exec.Command("sh", "-ec", "git init -q; git -c core.ignoreCase=false check-ignore --no-index -z --stdin")
	git.Dir, git.Env, git.Stdin = top, []string{"HOME=" + top, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}, strings.NewReader(strings.Join(paths, "\x00"))
	ignored, err := git.Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(ignored), "\x00"), "\x00") {
		if !mayBeIgnored(top, nil, []string{name}) {
			folder, _, _ := strings.Cut(name, "/")
			rule, _ := os.ReadFile(filepath.Join(top, folder, ignoreFile))
			t.Errorf("git ignores %q for the rule %q", name, rule)
		}
	}
}
