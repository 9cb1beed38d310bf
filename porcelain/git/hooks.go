package git

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MayRunPreCommit reports whether a commit may run a pre-commit hook, which is
// the one that can change what is committed.
func (r *Repo) MayRunPreCommit(config Config) bool {
	return r.mayRun(config, func(hook string) bool { return hook == "pre-commit" })
}

// HooksFolder returns where git looks for hooks.
func (r *Repo) HooksFolder(ctx context.Context) (string, error) {
	return r.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// MayRunHooks reports whether the repository may have a hook of any kind.
func (r *Repo) MayRunHooks(config Config) bool {
	return r.mayRun(config, func(hook string) bool { return !strings.HasSuffix(hook, ".sample") })
}

// runHook runs a hook with input, if there is one. Its output is all on stderr.
func (r *Repo) runHook(ctx context.Context, name string, input []byte, args ...string) error {
	out, err := r.run(ctx, command{
		args: append([]string{"hook", "run", "--ignore-missing", "--to-stdin=/dev/stdin", name, "--"}, args...), stdin: input, changes: true,
	})
	if tooOld := exitStatus(err) == 129 && strings.Contains(out.stderr, "to-stdin"); !tooOld {
		return err
	}
	// Before 2.40, git gives a hook no input on request. An alias gets the same environment as a hook.
	file, err := r.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks/"+name)
	if err != nil {
		return err
	}
	_, err = r.run(ctx, command{
		config: []string{`alias.hermes-git-hook=!run() { if test -x "$1"; then "$@" >&2; fi; }; run`},
		args:   append([]string{"hermes-git-hook", file}, args...), stdin: input, changes: true,
	})
	return err
}

func (r *Repo) mayRun(config Config, counts func(hook string) bool) bool {
	for key, values := range config.values {
		if strings.HasPrefix(key, "hook.") && slices.ContainsFunc(values, counts) {
			return true
		}
	}
	files, _ := os.ReadDir(filepath.Join(r.commonDir, "hooks"))
	return config.Get("core.hookspath") != "" || slices.ContainsFunc(files, func(file os.DirEntry) bool { return counts(file.Name()) })
}

// hookFailed reports whether a hook of this name failed, which the traced git started itself.
func hookFailed(trace io.Reader, name string) bool {
	type child struct {
		Process string `json:"sid"`
		Number  int    `json:"child_id"`
	}
	ours, hook := "", child{}
	for events := json.NewDecoder(trace); ; {
		var event struct {
			child
			Event    string `json:"event"`
			HookName string `json:"hook_name"`
			Code     int    `json:"code"`
		}
		if events.Decode(&event) != nil {
			return false
		}
		ours = cmp.Or(ours, event.Process)
		switch {
		case event.Event == "child_start" && event.HookName == name && event.Process == ours:
			hook = event.child
		case event.Event == "child_exit" && event.child == hook && event.Code != 0:
			return true
		}
	}
}
