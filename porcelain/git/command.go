package git

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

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
	// outlives is true for a command that is left running at its deadline.
	outlives bool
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
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, longestRun)
		defer cancel()
	}
	p := process{
		label: "git " + c.args[0], argv: slices.Concat(argv, c.args), dir: r.Top,
		env: c.env, stdin: c.stdin, stream: c.stream, interruptFirst: c.args[0] == "commit", outlives: c.outlives,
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

// records runs a command that ends each item of its output with NUL.
func (r *Repo) records(ctx context.Context, c command) ([]string, error) {
	out, err := r.run(ctx, c)
	return splitNUL(out.stdout), err
}

// id runs a command that prints one object's name.
func (r *Repo) id(ctx context.Context, c command) (ID, error) {
	out, err := r.run(ctx, c)
	return ID(bytes.TrimSpace(out.stdout)), err
}

// ask runs a command that exits 1 for no.
func (r *Repo) ask(ctx context.Context, c command) (bool, error) {
	_, err := r.run(ctx, c)
	if exitStatus(err) == 1 {
		return false, nil
	}
	return err == nil, err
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

func joinLines(prefix string, ids []ID) []byte {
	var data []byte
	for _, id := range ids {
		if id != "" {
			data = append(data, prefix+string(id)+"\n"...)
		}
	}
	return data
}
