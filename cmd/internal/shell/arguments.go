package shell

import (
	"path"
	"slices"
	"strings"
)

// arguments are the words after a command's name, sorted by its rule.
type arguments struct {
	all      []string
	flags    []flag
	operands []string
	// firstOperand is an index in all, or its length if there is no operand.
	firstOperand int
}

type flag struct {
	name, value string
	// next is the operand that follows it, which may be a value that the table does not know of.
	next string
}

func isFlag(word string) bool { return len(word) > 1 && (word[0] == '-' || word[0] == '+') }

func (r rule) takesValue(name string) bool {
	return slices.ContainsFunc([]key{valueFlags, outputFlags, dirFlags, intoFlags, programFlags, fileFlags}, func(clause key) bool {
		return slices.Contains(r.clauses[clause], name)
	})
}

func (r rule) parse(words []string) arguments {
	args := arguments{all: words, firstOperand: len(words)}
	flagsEnded := false
	for i := 0; i < len(words); i++ {
		word := words[i]
		if i == 0 && r.has(bundledFlags) && !isFlag(word) {
			word = "-" + word
		}
		switch {
		case word == "--":
			// A runner such as cargo test passes on what follows, flags too.
			flagsEnded = r.has(shortFlags)
		case word == "":
		case flagsEnded || !isFlag(word):
			args.firstOperand = min(args.firstOperand, i)
			args.operands = append(args.operands, word)
		default:
			args.flags = append(args.flags, r.split(word)...)
			last := &args.flags[len(args.flags)-1]
			if i+1 == len(words) || last.value != "" || strings.HasSuffix(word, "=") {
				continue
			}
			if r.takesValue(last.name) {
				i++
				last.value = words[i]
			} else if !isFlag(words[i+1]) {
				last.next = words[i+1]
			}
		}
	}
	return args
}

// split reads one word, which has several flags if the program joins them, as in -ni.bak.
func (r rule) split(word string) (flags []flag) {
	if name, value, _ := strings.Cut(word, "="); strings.HasPrefix(word, "--") || !r.has(shortFlags) {
		return []flag{{name: name, value: value}}
	}
	for i := 1; i < len(word); i++ {
		f := flag{name: "-" + word[i:i+1]}
		if rest := word[i+1:]; r.takesValue(f.name) || strings.HasPrefix(rest, ".") {
			f.value = strings.TrimPrefix(rest, "=")
			return append(flags, f)
		}
		flags = append(flags, f)
	}
	return flags
}

// has reports whether one of the choices is among the flags, or matches an operand's last name.
// A choice such as -write=false also needs its value.
func (args arguments) has(choices []string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool {
		if !isFlag(choice) {
			return slices.ContainsFunc(args.operands, func(operand string) bool {
				matched, _ := path.Match(choice, path.Base(operand))
				return matched
			})
		}
		name, value, needsValue := strings.Cut(choice, "=")
		return slices.ContainsFunc(args.flags, func(f flag) bool {
			return f.name == name && (needsValue && f.value == value || !needsValue && f.value != "false")
		})
	})
}

func (args arguments) values(names []string) (values []string) {
	for _, f := range args.flags {
		if slices.Contains(names, f.name) && f.value != "" {
			values = append(values, f.value)
		}
	}
	return values
}

// files are the operands that a rule does not set aside.
func (r rule) files(args arguments) []string {
	files := args.operands
	if !args.has(r.clauses[programFlags]) {
		files = files[min(r.number(skipCount), len(files)):]
	}
	if r.has(takeCount) {
		files = files[:min(r.number(takeCount), len(files))]
	}
	return files
}

// handedOn splits a wrapper's words into its own, and the command that it runs.
func (r rule) handedOn(args arguments) (own arguments, command []string) {
	start := args.firstOperand
	for skipped := 0; skipped < r.number(skipCount) && start < len(args.all); skipped++ {
		start += 1 + r.parse(args.all[start+1:]).firstOperand
	}
	return r.parse(args.all[:start]), args.all[start:]
}
