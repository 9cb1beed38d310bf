package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A turn end runs in a worker that no host can kill with its hook: the worker has
// its own session, none of the hook's pipes, and a parent that has already exited.
// That parent is a shell, which starts in a fraction of our own time.
const (
	workerFlag  = "--worker"
	publishVerb = "publish"
	// The hook waits for the end of a pipe that the worker holds as this descriptor.
	doneDescriptor = 3
)

// inWorker makes a command follow a hook's rules: a bad setting is no error.
var inWorker bool

// awaitWorker starts a worker, and waits for it while there is time.
func awaitWorker(ctx context.Context, args []string) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	err = startWorker(args, writer)
	writer.Close()
	if err != nil {
		return fmt.Errorf("cannot start the worker, so the turn stays queued for hermes-git flush: %w", err)
	}
	stop := context.AfterFunc(ctx, func() { reader.Close() })
	defer stop()
	_, _ = io.Copy(io.Discard, reader)
	return nil
}

func startWorker(args []string, done *os.File) error {
	self, err := os.Executable()
	if err == nil {
		_, err = exec.LookPath(self)
	}
	if err != nil {
		return err
	}
	shell := exec.Command("/bin/sh", append([]string{"-c", `"$@" &`, "sh", self, workerFlag}, args...)...)
	shell.Dir, shell.ExtraFiles, shell.SysProcAttr = "/", []*os.File{done}, &syscall.SysProcAttr{Setsid: true}
	return shell.Run()
}

func runWorker(args []string) exitStatus {
	// git and its hooks' background jobs must not keep the hook waiting.
	syscall.CloseOnExec(doneDescriptor)
	finished := os.NewFile(doneDescriptor, "done")
	defer finished.Close()
	// A shell's background job ignores SIGINT, and so would the hooks that a timeout must interrupt.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT)
	inWorker = true
	defer func() {
		if failure := recover(); failure != nil {
			logFromHook(fmt.Errorf("panic in the worker: %v %s", failure, debug.Stack()))
		}
	}()
	if args[0] != publishVerb || len(args) < 3 {
		return runCommand(args, true)
	}
	s, err := loadSettings()
	if err != nil {
		return couldNotRun
	}
	s.LookUpUsername()
	engine, ctx := porcelain.New(s.Options), context.Background()
	if err := engine.Publish(ctx, porcelain.Outcome{Session: ledger.SessionKey(args[1]), Dir: args[2], Due: args[3:]}); err != nil {
		engine.Log("cannot publish the turn: " + err.Error())
	}
	finished.Close()
	engine.Prune(ctx)
	return done
}
