package manual

import (
	"fmt"
	"strings"
	"time"
)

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
