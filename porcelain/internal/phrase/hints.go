package phrase

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Hints writes commands about the worktree at Top that work as printed: from any
// directory and, if Program has the path of hermes-git, whatever the PATH.
type Hints struct {
	Top, Program string
	// RecordOf returns the id by which restore knows a turn. It is nil where no turn is kept.
	RecordOf func(ledger.TurnID) string
}

// Command writes a hermes-git command.
func (h Hints) Command(command string) string { return h.Shell(h.Call(command)) }

// Call writes a hermes-git command as part of a longer command line.
func (h Hints) Call(command string) string {
	return ShellWord(cmp.Or(h.Program, "hermes-git")) + " " + command
}

// Shell writes any command line.
func (h Hints) Shell(command string) string { return "cd " + ShellWord(h.Top) + " && " + command }

// FlushAll offers flush --all, and warns that it takes more than the work in question.
func (h Hints) FlushAll() string {
	return "to publish it as it is, with every other open or unfinished turn here, run: " + h.Command("flush --all")
}

// ShellWord quotes a word for a shell, if it needs that.
func ShellWord(word string) string {
	if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return quoted
	}
	return strconv.Quote(word)
}

// A command has at most this many paths. Once it has been run, status prints the next.
const maxArguments = 100

// PathArguments writes paths for a command that a person is to paste.
func PathArguments(paths []string) string {
	words := make([]string, min(len(paths), maxArguments))
	for i, path := range paths[:len(words)] {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		words[i] = ShellWord(path)
	}
	return strings.Join(words, " ")
}
