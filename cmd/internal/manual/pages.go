package manual

import (
	"fmt"
	"regexp"
	"strings"
	"time"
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

// Man returns the page for section 1, in roff.
func (p Program) Man(date time.Time, seeAlso string) string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH %s 1 %s %s\n.nh\n.ad l\n", roff(strings.ToUpper(p.name)), date.Format(time.DateOnly), roff(p.name))
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n", roff(p.name), roff(strings.ToLower(p.summary[:1])+strings.TrimSuffix(p.summary[1:], ".")))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n.B %s\n[FLAGS] COMMAND [ARGUMENTS]\n.SH DESCRIPTION\n", roff(p.name))
	manCommand(&page, p.command)
	page.WriteString(".SH COMMANDS\n")
	for _, c := range p.commands {
		fmt.Fprintf(&page, ".SS %s\n", roff(c.usage()))
		manCommand(&page, c)
	}
	fmt.Fprintf(&page, ".SH SEE ALSO\n%s\n", roff(seeAlso))
	return page.String()
}

func manCommand(page *strings.Builder, c command) {
	fmt.Fprintln(page, roff(c.summary))
	for _, paragraph := range c.detail {
		if paragraph.code {
			fmt.Fprintf(page, ".PP\n.RS 4\n.EX\n%s\n.EE\n.RE\n", roff(paragraph.text))
		} else {
			fmt.Fprintf(page, ".PP\n%s\n", roff(paragraph.text))
		}
	}
	for _, term := range c.terms() {
		fmt.Fprintf(page, ".TP\n.B %s\n%s\n", roff(term.usage), roff(term.help))
	}
}

// roff keeps text from being read as requests, and keeps what people paste in ASCII.
func roff(text string) string {
	escaped := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`).Replace(text)
	return strings.ReplaceAll("\n"+escaped, "\n.", "\n\\&.")[1:]
}
