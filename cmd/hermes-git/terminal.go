package main

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/filters"
	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isScreen reports whether a file is a terminal that can do more than print lines.
func isScreen(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }

func width(screen *os.File) int {
	columns, _, _ := term.GetSize(int(screen.Fd()))
	return cmp.Or(max(columns, 0), 80)
}

// styled writes for a person if the file is a terminal. A script gets commands that work from any directory.
func styled(file *os.File) render.Writer {
	w := render.Writer{Out: file, Colour: isScreen(file) && os.Getenv("NO_COLOR") == ""}
	if dir, err := os.Getwd(); err == nil && isTerminal(file) {
		w.Brief = briefIn(dir)
	}
	return w
}

// briefIn drops from hints the cd to the directory that a person is in, and our path if their shell finds us by name.
func briefIn(dir string) *strings.Replacer {
	needless := []string{commandLine([]string{"cd", filters.StoredPath(dir)}) + " && ", ""}
	if found, err := exec.LookPath("hermes-git"); err == nil && filters.RealPath(found) == filters.RealPath(program()) {
		needless = append(needless, commandLine([]string{program()})+" ", "hermes-git ")
	}
	return strings.NewReplacer(needless...)
}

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
