// Package shell reads a command line for what it may touch, without running it.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// A longer command is not parsed, and is taken to write.
	longestParsed = 256 << 10
	maxPlaces     = 64
	maxNesting    = 3
)

// Command is what a command line does, as far as can be told.
type Command struct {
	// ReadOnly commands cannot change a file.
	ReadOnly bool
	// Places are the paths that it names, absolute or relative to where it starts.
	Places []string
	// AppliesStash is true if it runs `git stash pop` or `apply`.
	AppliesStash bool
	// RunsGit and CommitsTurn are true if it names git, or hermes-git commit-turn.
	RunsGit, CommitsTurn bool
	// Background is true if it leaves a command running.
	Background bool
	// Summary is its first few plain words, which hold no credential.
	Summary string
}

// Analyze reads a command line. getenv gives the variables that it may use in paths.
func Analyze(line string, getenv func(string) string) Command {
	a := &analysis{Command: Command{ReadOnly: true}, dir: ".", getenv: getenv, assigned: map[string]string{}}
	a.script(line, 0)
	a.Places = append(a.Places, a.guesses...)
	return a.Command
}

// Mentions lists the absolute paths in text of any language.
func Mentions(text string, getenv func(string) string) []string {
	a := &analysis{dir: ".", getenv: getenv}
	a.mentions(text)
	return a.Places
}

type analysis struct {
	Command
	dir      string
	getenv   func(string) string
	assigned map[string]string
	// guesses are relative words that may be paths. They must not crowd out the sure ones.
	guesses []string
}

func (a *analysis) script(line string, depth int) {
	var file *syntax.File
	if len(line) <= longestParsed && depth <= maxNesting {
		if parsed, err := syntax.NewParser().Parse(strings.NewReader(line), ""); err == nil {
			file = parsed
		}
	}
	if file == nil {
		a.ReadOnly = false
		a.AppliesStash = a.AppliesStash || strings.Contains(line, "stash pop") || strings.Contains(line, "stash apply")
		a.RunsGit = a.RunsGit || strings.Contains(line, "git ")
		a.mentions(line)
		return
	}
	a.walk(file, depth)
}

func (a *analysis) walk(root syntax.Node, depth int) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			outer := a.dir
			for _, statement := range node.Stmts {
				a.walk(statement, depth)
			}
			a.dir = outer
			return false
		case *syntax.Stmt:
			a.Background = a.Background || node.Background
			a.ReadOnly = a.ReadOnly && !mayRunText(node)
		case *syntax.CallExpr:
			a.call(node, depth)
		case *syntax.Redirect:
			a.redirect(node)
		case *syntax.Assign:
			a.ReadOnly = false
			if value, known := a.literal(node.Value); known && node.Name != nil {
				a.assigned[node.Name.Value] = value
				a.mentions(value)
			}
		case *syntax.WordIter:
			// A name in capitals may be one that commands heed, such as PATH.
			a.ReadOnly = a.ReadOnly && node.Name.Value == strings.ToLower(node.Name.Value)
			for _, item := range node.Items {
				values, _ := a.fields(item)
				for _, value := range values {
					a.argument(value)
				}
			}
		default:
			a.ReadOnly = a.ReadOnly && !mayRunText(node)
		}
		return true
	})
}

func (a *analysis) redirect(redirect *syntax.Redirect) {
	target, _ := a.literal(redirect.Word)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		if body, known := a.literal(redirect.Hdoc); known {
			a.mentions(body)
		}
		return
	case syntax.RdrIn, syntax.DplIn:
	default:
		duplicates := redirect.Op == syntax.DplOut && target != "" && strings.Trim(target, "0123456789-") == ""
		a.ReadOnly = a.ReadOnly && (duplicates || target == "/dev/null")
	}
	a.argument(target)
}

func (a *analysis) call(call *syntax.CallExpr, depth int) {
	if len(call.Args) == 0 {
		return
	}
	var words []string
	allFixed := true
	for _, arg := range call.Args {
		fields, fixed := a.fields(arg)
		words, allFixed = append(words, fields...), allFixed && fixed
	}
	a.ReadOnly = a.ReadOnly && onlyReads(words, allFixed)
	if words[0] == "cd" || words[0] == "pushd" {
		a.changeDirectory(words[1:])
		return
	}
	if a.Summary == "" {
		a.Summary = summarize(call.Args)
	}
	a.Background = a.Background && (words[0] != "wait" || len(words) > 1)
	for i, word := range words {
		a.RunsGit = a.RunsGit || path.Base(word) == "git"
		a.CommitsTurn = a.CommitsTurn || word == "commit-turn" && slices.ContainsFunc(words[:i], isHermesGit)
		switch previous := words[max(i-1, 0)]; {
		case previous == "stash" && (word == "pop" || word == "apply" || word == "branch"):
			a.AppliesStash = true
		case previous == "-C":
			a.place(word)
		case i > 1 && slices.ContainsFunc(words[:i], isShell) && strings.HasPrefix(previous, "-") && strings.HasSuffix(previous, "c"):
			outer := a.dir
			a.script(word, depth+1)
			a.dir = outer
		case i > 0 || strings.Contains(word, "/"):
			a.argument(word)
		}
	}
}

func isHermesGit(word string) bool { return strings.HasPrefix(path.Base(word), "hermes-git") }

func isShell(word string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash"}, path.Base(word))
}

func (a *analysis) changeDirectory(args []string) {
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" })
	if len(args) == 0 {
		args = []string{a.getenv("HOME")}
	}
	if args[0] == "-" {
		a.dir = "."
	} else if args[0] != "" {
		a.place(args[0])
		a.dir = a.from(args[0])
	}
}

func (a *analysis) from(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(a.dir, name)
}

func (a *analysis) argument(word string) {
	if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
		word = value
	}
	switch {
	case path.IsAbs(word) || strings.HasPrefix(word, "../"):
		a.place(word)
	case word != "" && word[0] != '-' && len(word) < 256 && len(a.guesses) < maxPlaces && !slices.Contains(a.guesses, a.from(word)):
		a.guesses = append(a.guesses, a.from(word))
	}
	a.mentions(word)
}

func (a *analysis) mentions(text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`;,()[]{}<>|&=", r) }) {
		if strings.HasPrefix(word, "~/") {
			a.place(a.getenv("HOME") + word[1:])
		} else if path.IsAbs(word) && strings.Count(word, "/") > 1 && !strings.HasPrefix(word, "//") {
			a.place(word)
		}
	}
}

func (a *analysis) place(name string) {
	if name = a.from(name); len(a.Places) < maxPlaces && len(name) < 4096 && !slices.Contains(a.Places, name) {
		a.Places = append(a.Places, name)
	}
}
