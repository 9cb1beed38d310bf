package main

import (
	"cmp"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/term"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/filters"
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
