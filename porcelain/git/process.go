package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/go-cmd/cmd"
)

// The deadline of a process whose caller sets none.
const longestRun = 30 * time.Minute

// Error is a process that failed or was stopped.
type Error struct {
	Command  string
	Exit     int
	Stderr   string
	TimedOut bool
}

func (e *Error) Error() string {
	switch words := strings.TrimSpace(e.Stderr); {
	case e.TimedOut:
		return e.Command + " timed out"
	case words != "":
		return e.Command + ": " + words
	}
	return fmt.Sprintf("%s exited with status %d", e.Command, e.Exit)
}

// TimedOut reports whether a process was stopped at its deadline.
func TimedOut(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.TimedOut
}

// exitStatus is that of a process which ran to its end and failed, else 0.
func exitStatus(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok && !failure.TimedOut {
		return failure.Exit
	}
	return 0
}

type process struct {
	label   string
	argv    []string
	dir     string
	env     []string
	stdin   []byte
	stream  io.Writer // takes stdout as it comes; only for commands that run no hook
	witness string
	// interruptFirst gives hooks that park unstaged edits the chance to put
	// them back, which they do after SIGINT but not after SIGTERM.
	interruptFirst bool
	outlives       bool
}

type output struct {
	stdout []byte
	stderr string
}

// run connects the process to files, not pipes: a hook's background job would
// hold a pipe open, and the process can finish alone if we are killed.
func (r Runner) run(ctx context.Context, p process) (output, error) {
	if ctx.Err() != nil {
		return output{}, &Error{Command: p.label, TimedOut: true}
	}
	files, err := openStdio(p.stdin, p.witness)
	if err != nil {
		return output{}, fmt.Errorf("%s: %w", p.label, err)
	}
	defer files.close()

	child := cmd.NewCmdOptions(cmd.Options{BeforeExec: []func(*exec.Cmd){func(c *exec.Cmd) {
		c.Stdout, c.Stderr = files.out, files.err
		if files.in != nil {
			c.Stdin = files.in
		}
		if p.stream != nil {
			c.Stdout = p.stream
		}
		c.SysProcAttr = &syscall.SysProcAttr{Setsid: !r.Interactive || p.outlives}
	}}}, p.argv[0], p.argv[1:]...)
	child.Dir, child.Env = p.dir, r.environment(p.env)

	child.Start()
	stopped := false
	select {
	case <-child.Done():
	case <-ctx.Done():
		if p.outlives {
			return output{}, nil
		}
		stopped = true
		r.stop(child, p.interruptFirst)
	}

	status := child.Status()
	out, err := files.read()
	switch {
	case err != nil:
		return out, fmt.Errorf("%s: %w", p.label, err)
	case status.PID == 0:
		return out, fmt.Errorf("%s: %w", p.label, status.Error)
	case stopped || !status.Complete || status.Exit != 0:
		return out, &Error{Command: p.label, Exit: status.Exit, Stderr: out.stderr, TimedOut: stopped}
	}
	return out, nil
}

// stop asks before it kills, since git leaves its lock files behind after SIGKILL.
func (r Runner) stop(child *cmd.Cmd, interruptFirst bool) {
	for child.Status().StartTs == 0 {
		time.Sleep(time.Millisecond)
	}
	target := child.Status().PID
	if target != 0 && !r.Interactive {
		target = -target
	}
	gone := func(signal syscall.Signal, grace time.Duration) bool {
		for deadline := time.Now().Add(grace); time.Now().Before(deadline); signal = 0 {
			if target == 0 || syscall.Kill(target, signal) != nil {
				return true
			}
			time.Sleep(5 * time.Millisecond)
		}
		return false
	}
	_ = interruptFirst && gone(syscall.SIGINT, 5*time.Second) ||
		gone(syscall.SIGTERM, 500*time.Millisecond) ||
		gone(syscall.SIGKILL, time.Millisecond)
	<-child.Done()
}
