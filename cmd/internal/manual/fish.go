package manual

import (
	"fmt"
	"strings"
)

// Fish returns the completion script for fish.
func (p Program) Fish() string {
	var script strings.Builder
	complete := func(options ...string) { fmt.Fprintln(&script, "complete -c", p.name, strings.Join(options, " ")) }
	describe := func(condition string, c command) {
		for _, f := range c.flags {
			complete(condition + fishFlag(f))
		}
		for _, a := range c.arguments {
			if offer := fishOffer(a.value); offer != "" {
				complete(condition + offer)
			}
		}
	}
	complete("-f")
	describe("", p.command)
	noVerb := fishQuote("not __fish_seen_subcommand_from " + strings.Join(p.commandNames(), " "))
	for _, c := range p.verbs {
		complete("-n", noVerb, "-a", c.name, "-d", fishQuote(c.summary))
		describe("-n '__fish_seen_subcommand_from "+c.name+"' ", c)
	}
	return script.String()
}

func fishFlag(f flag) string {
	var options []string
	for _, name := range f.names {
		if long, ok := strings.CutPrefix(name, "--"); ok {
			options = append(options, "-l", long)
		} else {
			options = append(options, "-s", name[1:])
		}
	}
	if f.takesValue() {
		options = append(options, strings.TrimSpace("-x "+fishOffer(f.value)))
	}
	return strings.Join(append(options, "-d", fishQuote(f.help)), " ")
}

func fishOffer(v value) string {
	switch {
	case v.completer == turns:
		return "-k -a " + fishQuote("("+listTurns+")")
	case v.completer == files:
		return "-F"
	case v.completer == directories:
		return "-a '(__fish_complete_directories)'"
	case v.completer == commandLine:
		return "-a '(__fish_complete_subcommand --fcs-skip=2)'"
	case len(v.choices) > 0 && v.repeats:
		return "-a " + fishQuote("(__fish_append , "+strings.Join(v.choices, " ")+")")
	case len(v.choices) > 0:
		return "-a " + fishQuote(strings.Join(v.choices, " "))
	}
	return ""
}

func fishQuote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}
