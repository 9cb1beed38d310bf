package manual

import (
	"fmt"
	"regexp"
	"strings"
)

// Markdown returns a table of the commands and their flags, to stand under a page's title.
func (p Program) Markdown() string {
	var page strings.Builder
	fmt.Fprintf(&page, "Every command takes `%s`.\n\n| command | does |\n|---|---|\n", strings.Join(p.flagUsages(), " "))
	group := ""
	for _, c := range p.commands {
		if c.group != group {
			group = c.group
			fmt.Fprintf(&page, "| **%s** ||\n", group)
		}
		usage := strings.Replace(c.usage(), "[FLAGS]", strings.Join(c.flagUsages(), " "), 1)
		fmt.Fprintf(&page, "| `%s` | %s |\n", usage, markdown(c.summary))
	}
	return page.String()
}

// flagUsages are like "[--message TEXT]".
func (c command) flagUsages() (usages []string) {
	for _, f := range c.flags {
		f.names = f.names[len(f.names)-1:]
		usages = append(usages, "["+f.usage()+"]")
	}
	return usages
}

// markdown escapes prose, and sets its flags and variables as code.
func markdown(text string) string {
	text = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "|", `\|`, "<", `\<`, "[", `\[`).Replace(text)
	return regexp.MustCompile(`(^|[ (])(--?[a-zA-Z][a-z-]*|[A-Z]+_[A-Z_]+)`).ReplaceAllString(text, "$1`$2`")
}
