package phrase

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Hints writes commands for a reader who is in Dir, about the worktree at Top. Both have their symlinks resolved.
type Hints struct{ Top, Dir string }

// For writes a hermes-git command.
func (h Hints) For(command string) string { return h.Shell("hermes-git " + command) }

// Shell writes any command line.
func (h Hints) Shell(command string) string {
	if h.Dir == h.Top {
		return command
	}
	return "cd " + ShellWord(h.Top) + " && " + command
}

// FlushAll offers flush --all, and warns that it takes more than the work in question.
func (h Hints) FlushAll() string {
	return "to publish it as it is, with every other open or unfinished turn here, run: " + h.For("flush --all")
}

// ShellWord quotes a word for a shell, if it needs that.
func ShellWord(word string) string {
	if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil {
		return quoted
	}
	return strconv.Quote(word)
}

// PathArguments writes paths for a command that a person is to paste.
func PathArguments(paths []string) string {
	if len(paths) > MaxListed {
		return "PATH..."
	}
	words := make([]string, len(paths))
	for i, path := range paths {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		words[i] = ShellWord(path)
	}
	return strings.Join(words, " ")
}
