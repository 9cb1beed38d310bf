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

// page is emit for a long text, which goes through the user's git pager if stdout is a terminal.
func (a *app) page(ctx context.Context, value any, write func(render.Writer)) error {
	return a.emit(value, false, func() {
		var text bytes.Buffer
		write(render.Writer{Out: &text, Colour: styled(os.Stdout).Colour})
		if !isScreen(os.Stdout) || !runPager(a.settings.Options.Git.Pager(ctx, a.dir), text.Bytes()) {
			_, _ = text.WriteTo(os.Stdout)
		}
	})
}

// runPager reports whether there is a pager that could be started.
func runPager(line string, text []byte) bool {
	const notFound = 127
	if line == "" || line == "cat" {
		return false
	}
	pager := exec.Command("/bin/sh", "-c", line)
	pager.Stdin, pager.Stdout, pager.Stderr = bytes.NewReader(text), os.Stdout, os.Stderr
	// These are git's defaults: keep colours, and leave at once if the text fits. The user's own come later, and win.
	pager.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...)
	// Ctrl-C is the pager's, which would otherwise be left with the terminal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT)
	_ = pager.Run()
	return pager.ProcessState != nil && pager.ProcessState.ExitCode() != notFound
}
