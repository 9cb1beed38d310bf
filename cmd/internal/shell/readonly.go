package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// No argument makes these write.
var harmless = []string{
	"cat", "head", "tail", "ls", "pwd", "cd", "wc", "grep", "egrep", "fgrep", "echo", "stat", "du", "df",
	"diff", "cmp", "cut", "tr", "nl", "tac", "which", "type", "basename", "dirname", "realpath", "readlink",
	"true", "false", ":", "sleep", "whoami", "id", "uname", "jq", "od", "md5sum", "sha1sum", "sha256sum",
}

// These write, or run something else, only with an argument that starts in one of these ways.
var harmlessWithout = []struct {
	command string
	flags   []string
}{
	{"rg", []string{"--pre", "--hostname-bin"}},
	{"find", []string{"-delete", "-exec", "-ok", "-fprint", "-fls"}},
	{"printf", []string{"-v"}},
	{"test", []string{"-v"}},
	{"[", []string{"-v"}},
}

var gitReaders = []string{
	"status", "log", "diff", "show", "blame", "grep", "ls-files", "ls-tree", "rev-parse", "rev-list",
	"cat-file", "describe", "shortlog", "show-ref", "merge-base", "for-each-ref",
}

// onlyReads errs towards false, which costs only a snapshot. Words that are not fixed could turn out to be any flag.
func onlyReads(words []string, allFixed bool) bool {
	name, args := words[0], words[1:]
	if dir := path.Dir(name); dir == "/bin" || dir == "/usr/bin" {
		name = path.Base(name)
	}
	if slices.Contains(harmless, name) {
		return true
	}
	if !allFixed {
		return false
	}
	for _, rule := range harmlessWithout {
		if rule.command == name {
			return !anyStartsWith(args, rule.flags...)
		}
	}
	switch name {
	case "git":
		return gitOnlyReads(args)
	case "sed":
		// Only the form that agents page through files with: sed -n 10,20p FILE.
		return len(args) >= 2 && args[0] == "-n" && strings.Trim(args[1], "0123456789,$;p") == "" && !anyStartsWith(args[2:], "-")
	case "sort", "uniq":
		return !slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") || strings.Trim(arg[1:], "cdnruhf") != "" })
	}
	return false
}

func gitOnlyReads(args []string) bool {
	for len(args) > 1 && (args[0] == "--no-pager" || args[0] == "-C") {
		if args[0] == "-C" {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return false
	}
	if args[0] == "branch" || args[0] == "remote" {
		return !slices.ContainsFunc(args[1:], func(arg string) bool {
			return !slices.Contains([]string{"-a", "-r", "-v", "-vv", "--show-current"}, arg)
		})
	}
	// -O gives `git grep` a command to run, and may follow other letters, as in -nO.
	hasOptionO := slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "O")
	})
	return slices.Contains(gitReaders, args[0]) && !hasOptionO && !anyStartsWith(args, "--ou", "--op", "--ext")
}

// mayRunText reports whether a piece of syntax defines or assigns something, or has the shell evaluate a string.
// Arithmetic does: bash runs the command in 'a[$(rm b)]'. So can what zsh reads as a glob's qualifier.
func mayRunText(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.FuncDecl, *syntax.DeclClause, *syntax.CoprocClause, *syntax.ExtGlob,
		*syntax.ArithmCmd, *syntax.ArithmExp, *syntax.LetClause, *syntax.CStyleLoop, *syntax.TestClause:
		return true
	case *syntax.ParamExp:
		return !isPlainVariable(node)
	}
	return false
}

func anyStartsWith(args []string, prefixes ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
}
