// Package gittest gives a package's own tests a real repository, in a private home.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Repo is a worktree on main.
type Repo struct {
	*git.Repo
	t   *testing.T
	env []string
}

// New makes a repository whose first commit has what a script writes.
func New(t *testing.T, script string) *Repo {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &Repo{Repo: &git.Repo{Top: home}, t: t, env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	r.Sh(`printf '[user]\nname=Test\nemail=test@example.com\n[maintenance]\nauto=false\n' >.gitconfig; git init -qb main shop; cd shop
` + script + "\ngit add -A; git commit -qm first")
	r.Repo, _ = git.Runner{Env: r.env}.Open(filepath.Join(home, "shop"))
	return r
}

// Sh runs a script at the top, and returns what it prints, less the last line's end.
func (r *Repo) Sh(script string) string {
	r.t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = r.Top, r.env
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

// ID names the object that a revision leads to.
func (r *Repo) ID(revision string) git.ID {
	r.t.Helper()
	return git.ID(r.Sh("git rev-parse " + revision))
}
