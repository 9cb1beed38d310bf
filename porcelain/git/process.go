package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/go-cmd/cmd"
)

const (
	maxStderr = 64 << 10
	// The deadline of a process whose caller sets none.
	longestRun = 30 * time.Minute
)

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
		c.Stdin, c.Stdout, c.Stderr = files.in, files.out, files.err
		if p.stream != nil {
			c.Stdout = p.stream
		}
		c.SysProcAttr = &syscall.SysProcAttr{Setsid: !r.Interactive}
	}}}, p.argv[0], p.argv[1:]...)
	child.Dir, child.Env = p.dir, r.environment(p.env)

	child.Start()
	stopped := false
	select {
	case <-child.Done():
	case <-ctx.Done():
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

type stdio struct {
	in, out, err *os.File
	witness      string
}

func openStdio(stdin []byte, witness string) (*stdio, error) {
	files := &stdio{witness: witness}
	var errs [4]error
	files.in, errs[0] = unlinkedFile()
	files.err, errs[1] = unlinkedFile()
	if witness != "" {
		files.out, errs[2] = createWitness(witness)
	} else {
		files.out, errs[2] = unlinkedFile()
	}
	if errs[0] == nil {
		_, errs[3] = files.in.WriteAt(stdin, 0)
	}
	if err := errors.Join(errs[:]...); err != nil {
		files.close()
		return nil, err
	}
	return files, nil
}

func unlinkedFile() (*os.File, error) {
	file, err := os.CreateTemp("", "hermes-git-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

func (s *stdio) read() (output, error) {
	stdout, outErr := readTail(s.out, 1<<62)
	stderr, errErr := readTail(s.err, maxStderr)
	return output{stdout, string(bytes.ToValidUTF8(stderr, []byte("?")))}, errors.Join(outErr, errErr)
}

func readTail(file *os.File, limit int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, min(info.Size(), limit))
	_, err = file.ReadAt(data, info.Size()-int64(len(data)))
	return data, err
}

func (s *stdio) close() {
	if s.witness != "" {
		_ = os.Remove(s.witness)
	}
	for _, file := range []*os.File{s.in, s.out, s.err} {
		_ = file.Close()
	}
}
