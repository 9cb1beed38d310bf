package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
)

// page shows text through the user's git pager if stdout is a terminal.
func (a *app) page(ctx context.Context, write func(render.Writer)) {
	var text bytes.Buffer
	write(render.Writer{Out: &text, Colour: styled(os.Stdout).Colour})
	if isScreen(os.Stdout) {
		if line := a.settings.Options.Git.Pager(ctx, a.dir); line != "" && line != "cat" && runPager(line, text.Bytes()) {
			return
		}
	}
	_, _ = text.WriteTo(os.Stdout)
}

// runPager reports whether the pager could be started.
func runPager(line string, text []byte) bool {
	const notFound = 127
	pager := exec.Command("/bin/sh", "-c", line)
	pager.Stdin, pager.Stdout, pager.Stderr = bytes.NewReader(text), os.Stdout, os.Stderr
	// These are git's defaults: keep colours, and leave at once if the text fits. The user's own come later, and win.
	pager.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...)
	// Ctrl-C is the pager's, which would otherwise be left with the terminal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT)
	_ = pager.Run()
	return pager.ProcessState != nil && pager.ProcessState.ExitCode() != notFound
}
