package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// literal expands quotes, ~ and plain variables. Anything that needs running is unknown.
func (a *analysis) literal(word *syntax.Word) (value string, known bool) {
	if word == nil {
		return "", false
	}
	known = true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ExtGlob:
			known = false
		case *syntax.ParamExp:
			known = known && node.Param != nil && node.Exp == nil && node.Repl == nil && node.Slice == nil && node.Index == nil && a.variable(node.Param.Value) != ""
		}
		return known
	})
	if !known {
		return "", false
	}
	value, err := expand.Literal(&expand.Config{Env: expand.FuncEnviron(a.variable)}, word)
	if len(value) > longestParsed {
		return "", false
	}
	return strings.ReplaceAll(value, `\ `, " "), err == nil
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
