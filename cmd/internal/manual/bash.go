package manual

import (
	"fmt"
	"slices"
	"strings"
)

// The script finds the verb, and what the word under the cursor is: a flag, a flag's value,
// or the Nth argument. It needs neither the bash-completion package nor more than bash 3.2.
const bashScript = `%[1]s() {
	local current=${COMP_WORDS[COMP_CWORD]} word verb='' wanted='' arguments=0 fallback='' offer=(-W '')
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		if [[ $word == = ]]; then
			continue # bash splits --flag=value into three words
		elif [[ $wanted ]]; then
			wanted=''
			continue
		fi
		case $verb:$word in
		%[3]s) wanted=$word ;;
		*:-*) ;;
		:*) verb=$word ;;
		*) arguments=$((arguments + 1)) ;;
		esac
	done
	[[ $current == = ]] && current=''
	[[ ! $wanted && $current == -* ]] && wanted=flag
	case $verb:${wanted:-argument$arguments} in
%[4]s	esac
	[[ $fallback == default ]] || compopt +o default ${fallback:+-o "$fallback"} 2>/dev/null
	COMPREPLY=()
	while read -r word; do
		COMPREPLY+=("$word")
	done < <(compgen -P "${current%%"${current##*,}"}" "${offer[@]}" -- "${current##*,}")
}
complete -o default -F %[1]s %[2]s
`

// Bash returns the completion script for bash.
func (p Program) Bash() string {
	var valued []string
	var cases strings.Builder
	offer := func(pattern, action string) { fmt.Fprintf(&cases, "\t%s) %s ;;\n", pattern, action) }
	values := func(verb string, flags []flag) {
		for _, f := range flags {
			if f.takesValue() {
				pattern := verb + ":" + strings.Join(f.names, " | "+verb+":")
				valued = append(valued, pattern)
				offer(pattern, bashAction(f.value))
			}
		}
	}
	values("*", p.flags)
	offer(":flag", bashWords(flagNames(p.flags)))
	offer(":argument0", bashWords(p.commandNames()))
	for _, c := range p.verbs {
		values(c.name, c.flags)
		offer(c.name+":flag", bashWords(flagNames(slices.Concat(c.flags, p.flags))))
		for i, a := range c.arguments {
			if a.completer == commandLine {
				offer(fmt.Sprintf("%s:argument%d", c.name, i), "offer=(-c) fallback=default")
			}
			if a.repeats {
				offer(c.name+":argument*", bashAction(a.value))
			} else {
				offer(fmt.Sprintf("%s:argument%d", c.name, i), bashAction(a.value))
			}
		}
	}
	return fmt.Sprintf(bashScript, p.function(), p.name, strings.Join(valued, " | "), cases.String())
}

func bashAction(v value) string {
	switch v.completer {
	case turns:
		return `offer=(-W "$(` + listTurns + `)")`
	case directories:
		return "fallback=dirnames"
	case files, commandLine:
		return "fallback=default"
	}
	return bashWords(v.choices)
}

func bashWords(words []string) string { return "offer=(-W '" + strings.Join(words, " ") + "')" }

func flagNames(flags []flag) []string {
	var names []string
	for _, f := range flags {
		names = append(names, f.names...)
	}
	return names
}
