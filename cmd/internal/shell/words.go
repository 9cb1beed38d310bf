package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// The most words that one with braces is expanded to.
const maxFields = 16

// literal expands quotes, ~ and plain variables. Anything that needs running is unknown.
func (a *analysis) literal(word *syntax.Word) (value string, known bool) {
	if word == nil || !a.canExpand(word) {
		return "", false
	}
	value, err := expand.Literal(&expand.Config{Env: expand.FuncEnviron(a.variable)}, word)
	if len(value) > longestParsed {
		return "", false
	}
	return strings.ReplaceAll(value, `\ `, " "), err == nil
}

// fields expands a command's argument, braces included. It gives at least one word, which is empty if it is unknown.
// The words are fixed if no file's name and no variable of the agent's shell can make a flag of them.
func (a *analysis) fields(word *syntax.Word) (words []string, fixed bool) {
	if !a.canExpand(word) {
		return []string{""}, false
	}
	for field, err := range expand.FieldsSeq(&expand.Config{Env: expand.FuncEnviron(a.variable)}, word) {
		if err != nil || len(words) == maxFields || len(field) > longestParsed {
			return append(words, ""), false
		}
		words = append(words, field)
	}
	if len(words) == 0 {
		return []string{""}, false
	}
	mayBecomeFlag := func(field string) bool { return strings.IndexAny(field, "-*?[") == 0 }
	return words, !usesShellVariable(word) && (!isGlob(word) || !slices.ContainsFunc(words, mayBecomeFlag))
}

func (a *analysis) canExpand(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ExtGlob:
			return false
		case *syntax.ParamExp:
			if !isPlainVariable(node) || a.variable(node.Param.Value) == "" {
				return false
			}
		}
	}
	return true
}

func isPlainVariable(p *syntax.ParamExp) bool {
	return p.Param != nil && !p.Excl && p.Exp == nil && p.Repl == nil && p.Slice == nil && p.Index == nil
}

// usesShellVariable leaves out the two that are always a directory.
func usesShellVariable(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		if variable, ok := node.(*syntax.ParamExp); ok && variable.Param.Value != "HOME" && variable.Param.Value != "PWD" {
			return true
		}
	}
	return false
}

func isGlob(word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		unquoted, ok := part.(*syntax.Lit)
		return ok && pattern.HasMeta(unquoted.Value, 0)
	})
}

func (a *analysis) variable(name string) string {
	if value, ok := a.assigned[name]; ok {
		return value
	}
	if name == "PWD" {
		return "."
	}
	return a.getenv(name)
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
		plain = append(plain, word)
	}
	return strings.Join(plain, " ")
}
