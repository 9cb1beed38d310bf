package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hermes-git/hermes-git/filters"
)

// Repo is one worktree of a repository.
type Repo struct {
	// Top is the worktree's top directory, and Dir its own git directory.
	Top, Dir string

	commonDir string
	runner    Runner
	switches  func() string
	index     string // "" for the real one
	objects   string // "" for the real ones
	witness   string
}

// Discover finds the innermost worktree that holds path, which is absolute and
// has its symlinks resolved. It starts no process.
func (r Runner) Discover(path string) (*Repo, bool) {
	for dir := path; ; dir = filepath.Dir(dir) {
		if repo, ok := r.Open(dir); ok {
			return repo, !repo.isBare()
		}
		if dir == filepath.Dir(dir) {
			return nil, false
		}
	}
}

// isBare is true for a folder whose .git is a bare clone, or names one. Its worktrees lie beside that.
func (r *Repo) isBare() bool { return r.Dir == r.commonDir && r.ownSettingIsOn("bare") }

// Open returns the worktree whose top directory is top.
func (r Runner) Open(top string) (*Repo, bool) {
	dir := filepath.Join(top, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return nil, false
	}
	if isLinkFile := info.Mode().IsRegular(); isLinkFile {
		if target, ok := strings.CutPrefix(readLine(dir), "gitdir: "); ok {
			dir = filters.Absolute(top, target)
		}
	}
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err != nil {
		return nil, false
	}
	common := filters.Absolute(dir, readLine(filepath.Join(dir, "commondir")))
	if _, err := os.Stat(filepath.Join(common, "objects")); err != nil {
		return nil, false
	}
	switches := sync.OnceValue(func() string { return readSwitches(common, dir) })
	return &Repo{Top: top, Dir: dir, commonDir: common, runner: r, switches: switches}, true
}

// Nested opens the repository at a path inside this worktree.
func (r *Repo) Nested(path string) (*Repo, bool) { return r.runner.Open(filepath.Join(r.Top, path)) }

// Quarantined returns a Repo that writes new objects to the directory dir, so
// that looking at uncommitted content leaves no trace in the repository.
func (r *Repo) Quarantined(dir string) *Repo {
	quarantined := *r
	quarantined.objects = dir
	return &quarantined
}

// Version returns git's version number, such as "2.39.5".
func (r Runner) Version(ctx context.Context) (string, error) {
	line, err := r.outside().line(ctx, "version")
	number, _, _ := strings.Cut(strings.TrimPrefix(line, "git version "), " ")
	return number, err
}

// CheckIdentity is Repo.CheckIdentity outside any repository.
func (r Runner) CheckIdentity(ctx context.Context) error { return r.outside().CheckIdentity(ctx) }

func (r Runner) outside() *Repo { return &Repo{Top: "/", runner: r} }

func readLine(file string) string {
	data, _ := os.ReadFile(file)
	return strings.TrimRight(string(data), "\r\n")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Pager returns the command line of the pager that git would use in a directory, or "".
func (r Runner) Pager(ctx context.Context, dir string) string {
	line, _ := (&Repo{Top: dir, runner: r}).line(ctx, "var", "GIT_PAGER")
	return line
}

// RunBy returns a Repo whose processes are started by another Runner.
func (r *Repo) RunBy(runner Runner) *Repo {
	changed := *r
	changed.runner = runner
	return &changed
}

// CommonDir is the git directory that all worktrees of the repository share.
func (r *Repo) CommonDir() string { return r.commonDir }
