package manual

import (
	"fmt"
	"regexp"
	"strings"
)

// Markdown returns the command reference, to stand under a page's title.
func (p Program) Markdown() string {
	var page strings.Builder
	markdownCommand(&page, p.command)
	group := ""
	for _, c := range p.commands {
		if c.group != group {
			group = c.group
			fmt.Fprintf(&page, "## %s\n\n", group)
		}
		fmt.Fprintf(&page, "### `%s`\n\n", c.usage())
		markdownCommand(&page, c)
	}
	return strings.TrimSuffix(page.String(), "\n")
}

func markdownCommand(page *strings.Builder, c command) {
	page.WriteString(markdown(c.summary))
	for i, paragraph := range c.detail {
		switch {
		case paragraph.code:
			page.WriteString("\n\n    " + strings.ReplaceAll(paragraph.text, "\n", "\n    "))
		case paragraph.text == examplesHeading:
		case i == 0:
			page.WriteString(" " + markdown(paragraph.text))
		default:
			page.WriteString("\n\n" + markdown(paragraph.text))
		}
	}
	page.WriteString("\n\n")
	if terms := c.terms(); len(terms) > 0 {
		page.WriteString("| takes | meaning |\n|---|---|\n")
		for _, term := range terms {
			fmt.Fprintf(page, "| `%s` | %s |\n", term.usage, markdown(term.help))
		}
		page.WriteString("\n")
	}
}

// markdown escapes prose, and sets its flags and variables as code.
func markdown(text string) string {
	text = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "|", `\|`, "<", `\<`, "[", `\[`).Replace(text)
	return regexp.MustCompile(`(^|[ (])(--?[a-zA-Z][a-z-]*|[A-Z]+_[A-Z_]+)`).ReplaceAllString(text, "$1`$2`")
}
