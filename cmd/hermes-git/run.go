package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/shell"
	"github.com/hermes-git/hermes-git/porcelain"
)

type runCmd struct {
	commitFlags
	Command []string `arg:"" passthrough:"partial" complete:"command" help:"The command and its arguments."`
}

func (runCmd) Help() string {
	return manual.Help("It pulls, runs the command, and publishes what that changed. If the command fails, its exit status is passed on and its work stays unfinished. "+
		"Notes go to stderr; with --json, the command's output does.",
		"hermes-git run -- make docs", "hermes-git run -m 'Update the lock file' -- npm update")
}

func (c runCmd) Run(ctx context.Context, a *app) error {
	child, err := c.child(a)
	if err != nil {
		return err
	}
	if nested() {
		return runToEnd(child)
	}
	var status error
	described := shell.Analyze(commandLine(child.Args), a.dir, os.Getenv)
	result, err := a.engine.Run(ctx, a.dir, porcelain.Command{
		Activity: "running " + described.Summary, RunsGit: described.Reach.RunsGit,
		Run: func() bool { status = runToEnd(child); return status == nil },
	}, porcelain.CommitOptions{Message: c.Message, NoPush: c.NoPush})
	if err != nil {
		printAside(result)
		return err
	}
	// Stdout is the command's.
	if printed := a.print(os.Stderr, result); status == nil {
		return printed
	}
	return status
}

func (c runCmd) child(a *app) (*exec.Cmd, error) {
	argv := c.Command
	if argv[0] == "--" {
		argv = argv[1:]
	}
	if len(argv) == 0 {
		return nil, errors.New("there is no command to run\nhint: put it after two dashes, as in: hermes-git run -- make")
	}
	program := argv[0]
	if strings.Contains(program, "/") {
		program = a.path(program) // It may arrive with the pull, so it is not looked for yet.
	}
	child := exec.Command(program, argv[1:]...)
	if child.Err != nil {
		return nil, fmt.Errorf("cannot run %s: %w\nhint: check the name and PATH", render.Name(argv[0]), errors.Unwrap(child.Err))
	}
	child.Dir, child.Stdin, child.Stdout, child.Stderr = a.dir, os.Stdin, os.Stdout, os.Stderr
	if a.JSON {
		child.Stdout = os.Stderr
	}
	return child, nil
}

// runToEnd outlasts a signal, so that the command's work is recorded as unfinished.
func runToEnd(child *exec.Cmd) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	if err := child.Start(); err != nil {
		fmt.Fprintln(os.Stderr, "hermes-git:", render.Error(err))
		return couldNotRun
	}
	ended := make(chan struct{})
	go func() { _ = child.Wait(); close(ended) }()
	var interrupted syscall.Signal
	for {
		select {
		case received := <-signals:
			// A terminal sends Ctrl-C to the command itself.
			if interrupted, _ = received.(syscall.Signal); interrupted != syscall.SIGINT || !isTerminal(os.Stdin) {
				_ = child.Process.Signal(received)
			}
		case <-ended:
			status, _ := child.ProcessState.Sys().(syscall.WaitStatus)
			switch {
			case status.Signaled():
				return exitStatus(128 + status.Signal())
			case status.ExitStatus() != 0:
				return exitStatus(status.ExitStatus())
			case interrupted != 0:
				return exitStatus(128 + interrupted)
			}
			return nil
		}
	}
}

func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i], _ = syntax.Quote(arg, syntax.LangBash)
	}
	return strings.Join(words, " ")
}
