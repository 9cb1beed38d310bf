package forge

import (
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Like the real one, this gh prefers a variable to what it has stored, whatever the host.
const ghStandIn = `#!/bin/sh
[ -z "$GH_ENTERPRISE_TOKEN" ] || exec echo "$GH_ENTERPRISE_TOKEN"
[ "$*" = "auth token --hostname github.example.com" ] && echo from-gh
`

const helperForOneHost = `[credential "https://github.example.org"]
helper = "!echo username=me; echo password=from-helper; true"
`

// The hosts here are never contacted: login only picks the token.
func TestATokenGoesOnlyToItsHost(t *testing.T) {
	home := t.TempDir()
	env := Environment{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + home + ":" + os.Getenv("PATH"), "GH_TOKEN=from-variable", "GH_ENTERPRISE_TOKEN=hostless"}
	gitInit := exec.Command("git", "init", "-q", home)
	gitInit.Env = env
	err := errors.Join(gitInit.Run(),
		os.WriteFile(filepath.Join(home, "gh"), []byte(ghStandIn), 0o700), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(helperForOneHost), 0o600))
	worktree, ok := git.Runner{Env: env}.Open(home)
	if err != nil || !ok {
		t.Fatal(err)
	}
	for _, test := range []struct {
		scheme, host string
		configured   bool
		want         string
	}{
		{"https", "github.com", false, "from-variable"},
		{"http", "github.com", false, ""},
		{"https", "github.com.example.net", false, ""},
		{"https", "github.com.example.net", true, "from-variable"},
		{"https", "github.example.com", false, "from-gh"},
		{"http", "github.example.com", false, ""},
		{"https", "github.example.org", false, "from-helper"},
	} {
		site := porcelain.ForgeSite{Root: url.URL{Scheme: test.scheme, Host: test.host}, Repo: "team/shop", Configured: test.configured}
		got, err := env.login(t.Context(), gitHubTokens(site), site, worktree)
		if got.secret != test.want || errors.Is(err, porcelain.ErrNoToken) != (test.want == "") {
			t.Errorf("%+v: got %q, %v", test, got.secret, err)
		}
	}
}
