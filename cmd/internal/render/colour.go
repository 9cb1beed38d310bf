package render

import (
	"fmt"
	"io"
	"strings"
)

// Writer is where text for a person goes. Colour only repeats what the words say.
type Writer struct {
	Out    io.Writer
	Colour bool
	// Brief, if set, takes out of commands what the reader need not type.
	Brief *strings.Replacer
}

type colour string

const (
	plain  colour = ""
	red    colour = "1;31"
	green  colour = "1;32"
	yellow colour = "33"
)

func (w Writer) paint(c colour, text string) string {
	if !w.Colour || c == plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[m"
}

// Say writes an error or a note, whose hints stand out as git's do.
func (w Writer) Say(text string) { fmt.Fprintln(w.Out, w.withHints(text)) }

func (w Writer) withHints(text string) string {
	if w.Brief != nil {
		text = w.Brief.Replace(text)
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "hint: ") {
			lines[i] = w.paint(yellow, line)
		}
	}
	return strings.Join(lines, "\n")
}
