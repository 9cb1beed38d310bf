package phrase

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Hints writes commands about the worktree at Top that work as printed: from any
// directory and, if Program has the path of hermes-git, whatever the PATH.
type Hints struct {
	Top, Program string
	// RecordOf returns the id by which restore knows a turn. It is nil where no turn is kept.
	RecordOf func(ledger.TurnID) string
	// Reattach returns the command that publishes a detached submodule's work on a branch, or "" if the path has none. It may be nil.
	Reattach func(path string) string
}

// Command writes a hermes-git command.
func (h Hints) Command(command string) string { return h.Shell(h.Call(command)) }

// AboutTurn writes a hermes-git command that takes a turn's id, where turns have those.
func (h Hints) AboutTurn(verb string, turn ledger.TurnID) string {
	if h.RecordOf == nil {
		return h.Command(verb)
	}
	return h.Command(verb + " " + h.RecordOf(turn))
}

// Call writes a hermes-git command as part of a longer command line.
func (h Hints) Call(command string) string {
	return ShellWord(cmp.Or(h.Program, "hermes-git")) + " " + command
}

// Shell writes any command line.
func (h Hints) Shell(command string) string { return "cd " + ShellWord(h.Top) + " && " + command }

// Patiently offers a command with the timeouts lifted. They are there to protect an agent, and a large turn or a slow line may need longer.
func (h Hints) Patiently(command string) string {
	return "to give it all the time that it needs, run: " + h.Shell("GIT_HOOK_PULL_TIMEOUT_S=86400 GIT_HOOK_PUSH_TIMEOUT_S=86400 "+h.Call(command))
}

// Again offers a command that tries a failed step again: after a lead or, if the step has timed out, Patiently.
func (h Hints) Again(failure error, lead, command string) string {
	if git.TimedOut(failure) {
		return h.Patiently(command)
	}
	return lead + h.Command(command)
}

// SwitchToNew is the command that starts a branch at HEAD, under a name that is free.
const SwitchToNew = "git switch -c work-$(git rev-parse --short HEAD)"

// FlushAll offers flush --all, and warns that it takes more than the work in question.
func (h Hints) FlushAll() string {
	return "to publish it as it is, with every other open or unfinished turn here, a person can run: " + h.Command("flush --all")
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
