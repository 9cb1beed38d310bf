package forge

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Environment is the user's variables, as KEY=VALUE pairs.
type Environment []string

func (env Environment) get(name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (env Environment) without(names []string) Environment {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(names, name)
	})
}

// output returns what a tool prints, or "" if it is missing or fails. The tool has a session of its own, so no signal to us ends it.
func (env Environment) output(stdin string, tool ...string) string {
	for _, dir := range filepath.SplitList(env.get("PATH")) {
		// Through a relative entry, a repository could supply its own tool.
		binary, err := exec.LookPath(filepath.Join(dir, tool[0]))
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		command := exec.Command(binary, tool[1:]...)
		command.Dir, command.Env, command.Stdin, command.WaitDelay = "/", env, strings.NewReader(stdin), time.Second
		command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if out, err := command.Output(); err == nil {
			return string(out)
		}
		break
	}
	return ""
}

// await stops waiting for a source when ctx ends, but lets it run on. It may have spent a refresh token, and has to store the next.
func await(ctx context.Context, ask source) login {
	if ctx.Err() != nil {
		return login{}
	}
	answered := make(chan login, 1)
	go func() { answered <- ask() }()
	select {
	case found := <-answered:
		return found
	case <-ctx.Done():
		return login{}
	}
}
