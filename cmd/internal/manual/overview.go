package manual

import (
	"fmt"
	"strings"
)

// Overview returns the program's own help. The verbs come first, by their groups, since that is what a reader looks for.
func (p Program) Overview() string {
	var page strings.Builder
	fmt.Fprintf(&page, "Usage: %s COMMAND [FLAGS]\n%s\n", p.name, p.summary)
	width := 0
	for _, verb := range p.verbs {
		width = max(width, len(verb.name))
	}
	group := ""
	for _, verb := range p.verbs {
		if verb.group != group {
			group = verb.group
			fmt.Fprintf(&page, "\n%s\n", group)
		}
		fmt.Fprintf(&page, "  %-*s  %s\n", width, verb.name, verb.summary)
	}
	page.WriteString("\nFlags, before or after any command\n")
	for _, f := range p.flags {
		width = max(width, len(f.usage()))
	}
	for _, f := range p.flags {
		fmt.Fprintf(&page, "  %-*s  %s\n", width, f.usage(), f.help)
	}
	fmt.Fprintf(&page, "\n%s\nFor more on a command, run: %s COMMAND --help\n", p.detail[0].text, p.name)
	return page.String()
}
