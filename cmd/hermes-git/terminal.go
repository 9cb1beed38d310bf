package main

import (
	"cmp"
	"os"

	"golang.org/x/term"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isScreen reports whether a file is a terminal that can do more than print lines.
func isScreen(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }

func width(screen *os.File) int {
	columns, _, _ := term.GetSize(int(screen.Fd()))
	return cmp.Or(max(columns, 0), 80)
}

func styled(file *os.File) render.Writer {
	return render.Writer{Out: file, Colour: isScreen(file) && os.Getenv("NO_COLOR") == ""}
}
