// Package manual turns the command-line grammar into completion scripts, a man
// page and the command reference, so that none of them can drift from it.
//
// It reads two tags of its own. `choices:"NAME"` offers the words of the grammar's
// variable NAME, and `complete:"file|dir|command"` leaves the choice to the shell.
// `complete:"turn"` offers the newest turns.
package manual

import (
	"go/doc/comment"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Program is a grammar of commands, which may have one level of their own.
type Program struct {
	command
	// commands are all that can be run, such as "task list". verbs are their first words, which is how shells complete them.
	commands, verbs []command
}

type command struct {
	name, group, summary string
	detail               []paragraph
	flags                []flag
	arguments            []argument
}

// A paragraph is prose on one line, or lines of examples.
type paragraph struct {
	text string
	code bool
}

type flag struct {
	// names are as typed, with the short one first.
	names []string
	value
}

type argument struct {
	optional bool
	value
}

// value is what a flag or an argument takes. A switch has no placeholder.
type value struct {
	placeholder, help string
	choices           []string
	completer         completer
	repeats           bool
}

type completer string

const (
	files       completer = "file"
	directories completer = "dir"
	commandLine completer = "command"
	turns       completer = "turn"
)

// listTurns is a command line that prints the words for a turn, in any of the shells.
const listTurns = "echo last; hermes-git turns --ids -n 50 2>/dev/null"

// Read takes all that is not hidden from a grammar.
func Read(model *kong.Application) Program {
	program := Program{command: readCommand(model.Node)}
	for _, node := range model.Leaves(true) {
		program.commands = append(program.commands, readCommand(node))
	}
	for _, node := range model.Children {
		if !node.Hidden {
			program.verbs = append(program.verbs, readVerb(node))
		}
	}
	return program
}

// readVerb takes a verb's own commands as the choices of its first argument, and has the flags of them all.
func readVerb(node *kong.Node) command {
	verb := readCommand(node)
	if len(node.Children) == 0 {
		return verb
	}
	own := value{placeholder: "COMMAND"}
	for _, child := range node.Children {
		own.choices = append(own.choices, child.Name)
		for _, f := range readCommand(child).flags {
			if !slices.ContainsFunc(verb.flags, func(known flag) bool { return slices.Equal(known.names, f.names) }) {
				verb.flags = append(verb.flags, f)
			}
		}
	}
	verb.arguments = []argument{{optional: true, value: own}}
	return verb
}

func readCommand(node *kong.Node) command {
	c := command{name: node.Name, summary: node.Help, detail: paragraphs(node.Detail)}
	if node.Parent != nil {
		c.name = node.Path()
	}
	if group := node.ClosestGroup(); group != nil {
		c.group = group.Title
	}
	for _, f := range node.Flags {
		read := flag{names: []string{"--" + f.Name}, value: readValue(node, f.Value)}
		if f.Short != 0 {
			read.names = append([]string{"-" + string(f.Short)}, read.names...)
		}
		read.placeholder = f.PlaceHolder
		if !f.Hidden {
			c.flags = append(c.flags, read)
		}
	}
	for _, positional := range node.Positional {
		c.arguments = append(c.arguments, argument{!positional.Required, readValue(node, positional)})
	}
	return c
}

func readValue(node *kong.Node, v *kong.Value) value {
	read := value{placeholder: strings.ToUpper(v.Name), help: v.Help, completer: completer(v.Tag.Get("complete")), repeats: v.IsCumulative()}
	if v.Enum != "" {
		read.choices = v.EnumSlice()
	} else if name := v.Tag.Get("choices"); name != "" {
		read.choices = strings.Split(node.Vars()[name], ", ")
	}
	return read
}

// paragraphs parses help as kong does, which is as a Go doc comment.
func paragraphs(help string) []paragraph {
	var parsed []paragraph
	for _, block := range new(comment.Parser).Parse(help).Content {
		if code, ok := block.(*comment.Code); ok {
			parsed = append(parsed, paragraph{text: strings.TrimSpace(code.Text), code: true})
		} else {
			text := (&comment.Printer{TextWidth: -1}).Text(&comment.Doc{Content: []comment.Block{block}})
			parsed = append(parsed, paragraph{text: strings.TrimSpace(string(text))})
		}
	}
	return parsed
}

func (f flag) takesValue() bool { return f.placeholder != "" }

// usage is "-m, --message TEXT".
func (f flag) usage() string {
	usage := strings.TrimSpace(strings.Join(f.names, ", ") + " " + f.placeholder)
	if f.repeats {
		return usage + ",..."
	}
	return usage
}

// usage is "[PATH...]".
func (a argument) usage() string {
	usage := a.placeholder
	if a.repeats {
		usage += "..."
	}
	if a.optional {
		return "[" + usage + "]"
	}
	return usage
}

// usage is "commit-turn [FLAGS] [PATH...]".
func (c command) usage() string {
	words := []string{c.name}
	if len(c.flags) > 0 {
		words = append(words, "[FLAGS]")
	}
	for _, a := range c.arguments {
		words = append(words, a.usage())
	}
	return strings.Join(words, " ")
}

// A term is a row of a command's table of arguments and flags.
type term struct{ usage, help string }

func (c command) terms() []term {
	var terms []term
	for _, a := range c.arguments {
		terms = append(terms, term{a.placeholder, a.help})
	}
	for _, f := range c.flags {
		terms = append(terms, term{f.usage(), f.help})
	}
	return terms
}

func (p Program) commandNames() []string {
	names := make([]string, len(p.verbs))
	for i, c := range p.verbs {
		names[i] = c.name
	}
	return names
}

// function is the name of the program's completion function.
func (p Program) function() string { return "_" + strings.ReplaceAll(p.name, "-", "_") }

const examplesHeading = "Examples:"

// Help is the text for a command's Help method: prose, which may be empty, and command lines.
func Help(prose string, examples ...string) string {
	return strings.TrimSpace(prose + "\n\n" + examplesHeading + "\n\n    " + strings.Join(examples, "\n    "))
}
