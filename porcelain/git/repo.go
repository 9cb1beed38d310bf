package git

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Repo is one worktree of a repository.
type Repo struct {
	// Top is the worktree's top directory, and Dir its own git directory.
	Top, Dir string

	commonDir string
	runner    Runner
	index     string // "" for the real one
	objects   string // "" for the real ones
	witness   string
	hookless  bool
}

// Discover finds the innermost worktree that holds path, which is absolute and
// has its symlinks resolved. It starts no process.
func (r Runner) Discover(path string) (*Repo, bool) {
	for dir := path; ; dir = filepath.Dir(dir) {
		if repo, ok := r.Open(dir); ok {
			return repo, true
		}
		if dir == filepath.Dir(dir) {
			return nil, false
		}
	}
}

// Open returns the worktree whose top directory is top.
func (r Runner) Open(top string) (*Repo, bool) {
	dir := filepath.Join(top, ".git")
	if target, ok := strings.CutPrefix(readLine(dir), "gitdir: "); ok {
		dir = relativeTo(top, target)
	}
	if _, err := os.Lstat(filepath.Join(dir, "HEAD")); err != nil {
		return nil, false
	}
	common := relativeTo(dir, readLine(filepath.Join(dir, "commondir")))
	if _, err := os.Stat(filepath.Join(common, "objects")); err != nil {
		return nil, false
	}
	return &Repo{Top: top, Dir: dir, commonDir: common, runner: r}, true
}

// Nested opens the repository at a path inside this worktree.
func (r *Repo) Nested(path string) (*Repo, bool) { return r.runner.Open(filepath.Join(r.Top, path)) }

// OtherDirs lists the git directories of the repository's other worktrees.
func (r *Repo) OtherDirs() []string {
	dirs := []string{r.commonDir}
	linked, _ := os.ReadDir(filepath.Join(r.commonDir, "worktrees"))
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(r.commonDir, "worktrees", entry.Name()))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == r.Dir })
}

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

// Shell runs a user's command line at the top of the worktree, and returns what it prints.
func (r *Repo) Shell(ctx context.Context, line string, stdin []byte) (string, error) {
	out, err := r.runner.run(ctx, process{label: "the command", argv: []string{"/bin/sh", "-c", line}, dir: r.Top, stdin: stdin})
	return string(out.stdout), err
}

type command struct {
	args   []string
	config []string
	env    []string
	stdin  []byte
	stream io.Writer
	// changes is true for a command that must have ended before anyone recovers from a crash.
	changes bool
}

func (r *Repo) run(ctx context.Context, c command) (output, error) {
	binary, err := r.runner.binary()
	if err != nil {
		return output{}, err
	}
	if r.index != "" {
		c.env = append(c.env, "GIT_INDEX_FILE="+r.index)
	}
	if r.objects != "" {
		c.env = append(c.env, "GIT_OBJECT_DIRECTORY="+r.objects,
			"GIT_ALTERNATE_OBJECT_DIRECTORIES="+quote(filepath.Join(r.commonDir, "objects")))
		// These objects are thrown away, so spend neither time nor memory on them.
		c.config = append(c.config, "core.looseCompression=0", "pack.compression=0", "core.bigFileThreshold=16m", "core.fsync=none")
	}
	argv := []string{binary, "-c", "core.fsmonitor="}
	for _, setting := range c.config {
		argv = append(argv, "-c", setting)
	}
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel()
	p := process{
		label: "git " + c.args[0], argv: slices.Concat(argv, c.args), dir: r.Top,
		env: c.env, stdin: c.stdin, stream: c.stream, interruptFirst: c.args[0] == "commit",
	}
	if c.changes {
		p.witness = r.witness
	}
	return r.runner.run(ctx, p)
}

func (r *Repo) output(ctx context.Context, args ...string) ([]byte, error) {
	out, err := r.run(ctx, command{args: args})
	return out.stdout, err
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, args...)
	return string(bytes.TrimSuffix(out, []byte("\n"))), err
}

// write runs a command that must not be stopped half way.
func (r *Repo) write(ctx context.Context, c command) error {
	c.changes = true
	_, err := r.run(context.WithoutCancel(ctx), c)
	return err
}

func splitNUL(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}

func joinNUL(items []string) []byte {
	var data []byte
	for _, item := range items {
		data = append(append(data, item...), 0)
	}
	return data
}

// quote writes a path in git's C style.
func quote(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			quoted.WriteString(`\` + strconv.FormatInt(0o1000+int64(b), 8)[1:])
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

func readLine(file string) string {
	data, _ := os.ReadFile(file)
	return strings.TrimRight(string(data), "\r\n")
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
