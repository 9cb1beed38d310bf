package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (completionCmd) Help() string {
	return "    source <(hermes-git completion bash)\n    hermes-git completion fish | source"
}

// Run builds the script from the grammar, so that the two cannot drift apart.
func (c completionCmd) Run(parsed *kong.Context) error {
	root := parsed.Model.Node
	script := bashCompletion(root)
	switch c.Shell {
	case "zsh":
		script = "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n" + script
	case "fish":
		script = fishCompletion(root)
	}
	_, err := fmt.Print(script)
	return err
}

func flagWords(node *kong.Node) []string {
	var words []string
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		words = append(words, "--"+flag.Name)
	}
	return words
}

func argumentWords(node *kong.Node) []string {
	var words []string
	for _, argument := range node.Positional {
		if argument.Name == "host" {
			words = append(words, hosts.Names()...)
		} else if argument.Enum != "" {
			words = append(words, argument.EnumSlice()...)
		}
	}
	return words
}

func bashCompletion(root *kong.Node) string {
	var verbs []string
	var cases strings.Builder
	for _, verb := range root.Children {
		verbs = append(verbs, verb.Name)
		fmt.Fprintf(&cases, "\t\t%s) flags='%s' names='%s'; break ;;\n", verb.Name, strings.Join(flagWords(verb), " "), strings.Join(argumentWords(verb), " "))
	}
	return fmt.Sprintf(`_hermes_git() {
	local word current=${COMP_WORDS[COMP_CWORD]} flags='%s' names='%s'
	for word in "${COMP_WORDS[@]:0:$COMP_CWORD}"; do
		case $word in
%s		esac
	done
	[[ $current == -* ]] && names=$flags
	COMPREPLY=($(compgen -W "$names" -- "$current"))
}
complete -o default -F _hermes_git hermes-git
`, strings.Join(flagWords(root), " "), strings.Join(verbs, " "), cases.String())
}

func fishCompletion(root *kong.Node) string {
	var script strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	flags := func(condition string, node *kong.Node) {
		for _, flag := range node.Flags {
			fmt.Fprintf(&script, "complete -c hermes-git %s-l %s -d '%s'\n", condition, flag.Name, quote(flag.Help))
		}
	}
	flags("", root)
	for _, verb := range root.Children {
		fmt.Fprintf(&script, "complete -c hermes-git -f -n __fish_use_subcommand -a %s -d '%s'\n", verb.Name, quote(verb.Help))
		condition := fmt.Sprintf("-n '__fish_seen_subcommand_from %s' ", verb.Name)
		flags(condition, verb)
		if words := argumentWords(verb); len(words) > 0 {
			fmt.Fprintf(&script, "complete -c hermes-git -f %s-a '%s'\n", condition, strings.Join(words, " "))
		}
	}
	return script.String()
}
