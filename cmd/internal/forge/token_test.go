package forge

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newWorktree is also the home of its git, which has this configuration.
func newWorktree(t *testing.T, config string) *git.Repo {
	home := t.TempDir()
	env := []string{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	gitInit := exec.Command("git", "init", "-q", "--template=", home)
	gitInit.Env = env
	must(t, errors.Join(gitInit.Run(), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(config), 0o600)))
	worktree, ok := git.Runner{Env: env}.Open(home)
	if !ok {
		t.Fatal("git made no worktree")
	}
	return worktree
}

// withTools returns a PATH that starts with these shell scripts.
func withTools(t *testing.T, scripts map[string]string) string {
	dir := t.TempDir()
	for name, script := range scripts {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700))
	}
	return "PATH=" + dir + ":" + os.Getenv("PATH")
}

// Like the real ones, these prefer a variable to what they have stored, whatever the host.
var tokenTools = map[string]string{
	"gh": `[ -z "$GH_ENTERPRISE_TOKEN" ] || exec echo "$GH_ENTERPRISE_TOKEN"
case "$*" in "auth token --hostname github.example.com" | "auth token --hostname github.com") echo gh ;; esac`,
	"glab": `[ -z "$GITLAB_TOKEN" ] || exec echo "$GITLAB_TOKEN"
case "$*" in
"auth git-credential get") grep -qx host=gitlab.com && printf 'username=me\npassword=renewed\n' ;;
"config get token --host gitlab.com") echo stored ;;
esac`,
}

const helperForOneHost = `[credential "https://github.example.com"]
helper = "!echo username=me; echo password=helper; true"
`

// The hosts here are never contacted: logins only picks tokens.
func TestWhichTokensAHostGets(t *testing.T) {
	worktree := newWorktree(t, helperForOneHost)
	env := Environment{withTools(t, tokenTools), "GH_TOKEN=cloud", "GITHUB_TOKEN=actions", "GH_ENTERPRISE_TOKEN=server", "GITHUB_ENTERPRISE_TOKEN=server", "GITLAB_TOKEN=lab"}
	for _, test := range []struct {
		tokens       func(url.URL) tokenSources
		scheme, host string
		configured   bool
		want         []string
	}{
		{gitHubTokens, "https", "github.com", false, []string{"cloud", "actions", "gh"}},
		{gitHubTokens, "https", "team.ghe.com", false, []string{"cloud", "actions"}},
		{gitHubTokens, "http", "github.com", false, nil},
		{gitHubTokens, "https", "github.com.example.net", false, nil},
		{gitHubTokens, "https", "github.com.example.net", true, []string{"server"}},
		{gitHubTokens, "https", "github.example.com", false, []string{"gh", "helper"}},
		{gitHubTokens, "http", "github.example.com", false, nil},
		{gitLabTokens, "https", "gitlab.com", false, []string{"lab", "renewed", "stored"}},
		{gitLabTokens, "https", "gitlab.example.com", false, nil},
	} {
		site := porcelain.ForgeSite{Root: url.URL{Scheme: test.scheme, Host: test.host}, Repo: "team/shop", Configured: test.configured}
		logins, err := env.logins(t.Context(), test.tokens(site.Root), site, worktree)
		var got []string
		for more := err == nil; more; more = logins.next(t.Context()) {
			got = append(got, logins.current.secret)
		}
		if !slices.Equal(got, test.want) || errors.Is(err, porcelain.ErrNoToken) != (test.want == nil) {
			t.Errorf("%s://%s, configured %t: got %q, %v", test.scheme, test.host, test.configured, got, err)
		}
	}
}

func TestATokenToolOutlivesOurPatience(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, exec.Command("mkfifo", pipe+"1", pipe+"2").Run())
	env := Environment{withTools(t, map[string]string{"gh": `echo spent >"$PIPE"1; echo stored >"$PIPE"2`}), "PIPE=" + pipe}
	ctx, giveUp := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(pipe + "1")
		giveUp()
	}()
	site := porcelain.ForgeSite{Root: url.URL{Scheme: "https", Host: "github.example.com"}, Repo: "team/shop"}
	if _, err := env.logins(ctx, gitHubTokens(site.Root), site, newWorktree(t, "")); !errors.Is(err, porcelain.ErrForgeUnavailable) {
		t.Errorf("got %v", err)
	}
	if said, err := os.ReadFile(pipe + "2"); string(said) != "stored\n" {
		t.Errorf("the tool said %q, %v", said, err)
	}
}
