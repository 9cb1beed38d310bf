package shell

import (
	"cmp"
	"io"
	"os"
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands in a word for a part that only running the line would tell. It is a character for private use.
const unknown = "\ue000"

// The most words that one with braces is expanded to.
const mostFields = 64

// literal expands a word that the shell does not split, such as a variable's value.
func (a *analysis) literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if !canExpand(word) {
		return unknown
	}
	value, err := expand.Literal(a.expansion(), word)
	if err != nil || len(value) > longestParsed {
		return unknown
	}
	return strings.ReplaceAll(value, `\ `, " ")
}

// words expands a command's arguments. A glob stays as it is.
func (a *analysis) words(args []*syntax.Word) (words []string) {
	for _, arg := range args {
		words = append(words, a.fields(arg)...)
	}
	return words
}

func (a *analysis) fields(word *syntax.Word) (fields []string) {
	if !canExpand(word) {
		return []string{unknown}
	}
	for field, err := range expand.FieldsSeq(a.expansion(), word) {
		if err != nil || len(fields) == mostFields || len(field) > longestParsed {
			return append(fields, unknown)
		}
		fields = append(fields, field)
	}
	return fields
}

// canExpand leaves out the expansions that would make a wrong word of an unknown one.
func canExpand(word *syntax.Word) bool {
	can := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			return false
		case *syntax.ArithmExp, *syntax.ExtGlob:
			can = false
		case *syntax.ParamExp:
			can = can && node.Param != nil && !node.Excl && !node.Length && node.Slice == nil && node.Index == nil
		}
		return can
	})
	return can
}

func (a *analysis) expansion() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(a.variable),
		CmdSubst: func(out io.Writer, command *syntax.CmdSubst) error {
			_, err := io.WriteString(out, a.output(command))
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "/dev/fd/63", nil },
	}
}

func (a *analysis) variable(name string) string {
	if value, ok := a.assigned[name]; ok {
		return value
	}
	switch name {
	case "IFS":
		return ""
	case "PWD":
		return cmp.Or(a.dir, unknown)
	}
	return cmp.Or(a.getenv(name), unknown)
}

// output knows what the commands print that scripts use to find their way.
func (a *analysis) output(command *syntax.CmdSubst) string {
	if len(command.Stmts) != 1 {
		return unknown
	}
	call, isCall := command.Stmts[0].Cmd.(*syntax.CallExpr)
	if !isCall {
		return unknown
	}
	var words []string
	for _, arg := range call.Args {
		words = append(words, arg.Lit())
	}
	switch strings.Join(words, " ") {
	case "pwd":
		return cmp.Or(a.dir, unknown)
	case "nproc", "sysctl -n hw.ncpu":
		return "1"
	case "pyenv init -", "rbenv init -", "nodenv init -", "fnm env", "conda shell.bash hook", "mise activate bash", "direnv export bash", "brew shellenv":
		return ":" // What they give to eval only sets variables.
	case "mktemp", "mktemp -d":
		return path.Join(os.TempDir(), "tmp.XXXXXX")
	case "git rev-parse --show-toplevel":
		if found := findUpwards(a.dir, ".git"); found != "" {
			return path.Dir(found)
		}
	}
	return unknown
}

// summarize stops at the first word that could be a flag's value or a credential.
func summarize(words []*syntax.Word) string {
	const maxWords, longestWord = 3, 20
	plain := []string{}
	for i, arg := range words[:min(len(words), maxWords)] {
		word := arg.Lit() // Unexpanded: a variable's value is never shown.
		if i == 0 && word != "" {
			word = path.Base(word)
		}
		if word == "" || word[0] == '-' || len(word) > longestWord || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789._/-") != "" {
			break
		}
		if i > 0 && mayBePassword(word) {
			break
		}
		plain = append(plain, word)
	}
	return strings.Join(plain, " ")
}

// mayBePassword is true for a word that the scanner would take from a .env file, unless it is a path.
func mayBePassword(word string) bool {
	const shortest, shortestInLetters = 8, 16
	hasOnlyLetters := !strings.ContainsAny(word, "0123456789_-")
	return !strings.ContainsAny(word, "./") && len(word) >= shortest && (!hasOnlyLetters || len(word) >= shortestInLetters)
}
