package manual

import (
	"fmt"
	"strings"
)

// The script works both as a file on fpath, and when it is sourced.
const zshScript = `#compdef %[2]s

%[1]s() {
	local curcontext=$curcontext state state_descr line
	local -A opt_args
	local -a global=(%[3]s
	) verbs=(%[4]s
	)
	_arguments -C $global '1: :{_describe command verbs}' '*:: :->verb' && return
	[[ $state == verb ]] || return
	case $words[1] in
%[5]s	esac
}

if [[ $funcstack[1] == _%[2]s ]]; then
	%[1]s "$@"
else
	(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
	compdef %[1]s %[2]s
fi
`

// Zsh returns the completion script for zsh.
func (p Program) Zsh() string {
	var global, verbs, cases strings.Builder
	for _, spec := range zshSpecs(p.command) {
		global.WriteString("\n\t\t" + spec)
	}
	for _, c := range p.verbs {
		verbs.WriteString("\n\t\t" + zshQuote(c.name+":"+c.summary))
		fmt.Fprintf(&cases, "\t%s) %s ;;\n", c.name, strings.Join(append([]string{"_arguments -S $global"}, zshSpecs(c)...), " \\\n\t\t"))
	}
	return fmt.Sprintf(zshScript, p.function(), p.name, &global, &verbs, &cases)
}

// zshSpecs are a command's flags and arguments in the language of _arguments.
func zshSpecs(c command) []string {
	var specs []string
	for _, f := range c.flags {
		for _, name := range f.names {
			help := "[" + strings.NewReplacer(`\`, `\\`, "]", `\]`).Replace(f.help) + "]"
			switch {
			case !f.takesValue():
				specs = append(specs, zshQuote(name+help))
			case strings.HasPrefix(name, "--"):
				specs = append(specs, zshQuote(name+"="+help+zshAction(f.value)))
			default:
				specs = append(specs, zshQuote(name+"+"+help+zshAction(f.value)))
			}
		}
	}
	for _, a := range c.arguments {
		switch {
		case a.completer == commandLine:
			specs = append(specs, zshQuote("(-)*::"+zshAction(a.value)))
		case a.repeats:
			specs = append(specs, zshQuote("*"+zshAction(a.value)))
		default:
			specs = append(specs, zshQuote(zshAction(a.value)))
		}
	}
	return specs
}

func zshAction(v value) string {
	action := " "
	switch {
	case v.completer == turns:
		action = "{compadd -V turns - $(" + listTurns + ")}"
	case v.completer == files:
		action = "_files"
	case v.completer == directories:
		action = "_files -/"
	case v.completer == commandLine:
		action = " _normal"
	case len(v.choices) > 0 && v.repeats:
		action = "_sequence compadd - " + strings.Join(v.choices, " ")
	case len(v.choices) > 0:
		action = "(" + strings.Join(v.choices, " ") + ")"
	}
	return ":" + v.placeholder + ":" + action
}

func zshQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
