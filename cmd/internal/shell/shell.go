// Package shell reads a command line for what it can write, without running it. What it knows of programs is in commands.txt.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Past these limits, a line can write anything.
const (
	longestParsed = 256 << 10
	mostScripts   = 128
	mostTargets   = 256
)

// Command is what a command line does, as far as can be told.
type Command struct {
	Reach ledger.Reach
	// Places are all the paths that it names, to write or not.
	Places []string
	// Background is true if it leaves a command running.
	Background bool
	// Summary is its first few plain words, which hold no credential.
	Summary string
}

// OnlyReads reports whether the command changes nothing, so that nobody need look at the worktree after it.
func (c Command) OnlyReads() bool {
	return c.Reach.Class == ledger.Reading && !c.Reach.MovesGit && !slices.ContainsFunc(c.Reach.Verbs, verbMayAct)
}

// Analyze reads a command line that starts in the absolute directory dir. getenv gives the variables that it may use.
func Analyze(line, dir string, getenv func(string) string) Command {
	a := newAnalysis(dir, getenv)
	a.script(line)
	if a.reach.Class == ledger.Anything {
		a.findVerbsInText(line)
	}
	return Command{Reach: a.reach, Places: a.places.all(), Background: a.background, Summary: a.summary}
}

// analysis follows one line, and the scripts that it runs.
type analysis struct {
	scope
	start    string
	getenv   func(string) string
	assigned map[string]string
	// scriptsLeft is shared with the analyses of recipes, and ends a script that calls itself.
	scriptsLeft *int
	seen        map[scriptCall]bool

	reach      ledger.Reach
	places     places
	background bool
	summary    string
	// rewrites is true once it has met a known formatter or generator.
	rewrites bool
}

// scope is what a subshell or a wrapper changes only for the commands inside it.
type scope struct {
	// dir is the working directory, or empty if that is unknown. lastDir is the one before it.
	dir, lastDir string
	// pathsDiffer is true where a path does not mean what it means here, as in a container.
	pathsDiffer bool
	// toldToWrite is true under a variable such as UPDATE_SNAPSHOTS=1.
	toldToWrite bool
}

func newAnalysis(dir string, getenv func(string) string) *analysis {
	return &analysis{
		scope: scope{dir: dir}, start: dir, getenv: getenv, assigned: map[string]string{}, scriptsLeft: new(mostScripts), seen: map[scriptCall]bool{},
		reach: ledger.Reach{Class: ledger.Reading}, places: places{home: getenv("HOME")},
	}
}

func (a *analysis) scoped(inside func()) {
	outer := a.scope
	inside()
	a.scope = outer
}

func (a *analysis) widen(class ledger.Class) {
	if !a.reach.Class.Includes(class) {
		a.reach.Class = class
	}
}

// script reads text that a shell of its own runs.
func (a *analysis) script(text string) {
	if *a.scriptsLeft--; *a.scriptsLeft >= 0 && len(text) <= longestParsed {
		if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
			a.subshell(file.Stmts)
			return
		}
	}
	a.widen(ledger.Anything)
	a.findPrograms(strings.Fields(text))
	a.places.mentions(text)
}

func (a *analysis) subshell(statements []*syntax.Stmt) {
	a.scoped(func() {
		for _, statement := range statements {
			a.walk(statement)
		}
	})
}

func (a *analysis) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			a.background = a.background || node.Background
			for _, redirect := range node.Redirs {
				a.redirect(redirect)
			}
		case *syntax.Subshell:
			a.subshell(node.Stmts)
			return false
		case *syntax.CmdSubst:
			a.subshell(node.Stmts)
			return false
		case *syntax.WordIter:
			a.assigned[node.Name.Value] = unknown
			for _, item := range a.words(node.Items) {
				a.places.argument(a.dir, item)
			}
		case *syntax.DeclClause:
			a.assign(node.Args)
		case *syntax.CallExpr:
			a.call(node)
		}
		return true
	})
}

func (a *analysis) redirect(redirect *syntax.Redirect) {
	target := a.literal(redirect.Word)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		a.places.mentions(a.literal(redirect.Hdoc))
		return
	case syntax.RdrIn, syntax.DplIn:
	default:
		duplicates := redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""
		if duplicates {
			return
		}
		a.writes(target)
	}
	a.places.argument(a.dir, target)
}

func (a *analysis) assign(assignments []*syntax.Assign) {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Naked {
			continue
		}
		value := a.literal(assignment.Value)
		if assignment.Append || assignment.Array != nil {
			value = unknown
		}
		a.assigned[assignment.Name.Value] = value
		a.toldToWrite = a.toldToWrite || variableSaysWrite(assignment.Name.Value, value)
		a.places.mentions(value)
	}
}

func (a *analysis) call(call *syntax.CallExpr) {
	words := a.words(call.Args)
	if len(words) == 0 {
		a.assign(call.Assigns)
		return
	}
	if slices.Contains([]string{"cd", "pushd", "popd"}, words[0]) {
		a.changeDirectory(words[0], words[1:])
		return
	}
	if a.summary == "" {
		a.summary = summarize(call.Args)
	}
	waitsForAll := len(words) == 1 && words[0] == "wait"
	a.background = a.background && !waitsForAll
	a.findPrograms(words)
	a.places.call(a.dir, words)
	a.scoped(func() {
		a.assign(call.Assigns)
		a.run(words)
	})
}

func (a *analysis) changeDirectory(builtin string, args []string) {
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" })
	if len(args) == 0 {
		args = []string{a.getenv("HOME")}
	}
	from := a.dir
	if builtin == "popd" || args[0] == "-" {
		a.dir = a.lastDir
	} else {
		a.dir = resolve(a.dir, args[0])
	}
	a.lastDir = from
	a.places.add(a.dir)
}

// resolve makes a name absolute. It returns "" if the name or the directory is unknown.
func resolve(dir, name string) string {
	switch {
	case strings.Contains(name, unknown):
		return ""
	case path.IsAbs(name):
		return path.Clean(name)
	case dir == "":
		return ""
	}
	return path.Join(dir, name)
}

func (a *analysis) writes(names ...string) { a.name(&a.reach.Writes, names) }

// removes takes a command for one that wipes if its operands are worked out at run time, as after xargs.
func (a *analysis) removes(names ...string) {
	if allKnown := a.name(&a.reach.Removes, names); !allKnown {
		a.reach.Wipes = true
	}
}

func (a *analysis) name(targets *[]ledger.Path, names []string) (allKnown bool) {
	allKnown = true
	for _, name := range names {
		// What is known of /tmp/$name is its folder.
		if known, _, cut := strings.Cut(name, unknown); cut && path.IsAbs(known) {
			name = path.Dir(known)
		}
		target := resolve(a.dir, name)
		switch {
		case name == "" || name == "-" || isDevice(target):
		case target == "" || a.pathsDiffer || len(*targets) == mostTargets:
			a.widen(ledger.Anything)
			allKnown = false
		case !slices.Contains(*targets, ledger.Path(target)):
			a.widen(ledger.Naming)
			*targets = append(*targets, ledger.Path(target))
		}
	}
	return allKnown
}

func isDevice(file string) bool {
	return path.Dir(file) == "/dev" || path.Dir(file) == "/dev/fd"
}
