package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// byName judges a target of which only the name is known. One that is called test or the like has the class given.
func (a *analysis) byName(name string, args arguments, class ledger.Class) {
	switch {
	case nameSaysRewrite(name) || a.toldToWrite || args.has([]string{"-u"}) || slices.ContainsFunc(args.flags, flagSaysWrite):
		a.rewrites, class = true, ledger.Anything
	case strings.Contains(name, unknown) || !nameSaysCheck(name):
		class = ledger.Anything
	case says(name, lintingWords):
		class = ledger.Linting
	}
	a.widen(class)
}

// namesAmong takes the variables out of a runner's operands, such as UPDATE=1 and ARGS=--fix.
func (a *analysis) namesAmong(operands []string) []string {
	return slices.DeleteFunc(slices.Clone(operands), func(operand string) bool {
		_, value, _ := strings.Cut(operand, "=")
		passesFlag := slices.ContainsFunc(strings.Fields(value), func(word string) bool { return word == "-u" || isFlag(word) && saysWrite(word) })
		a.toldToWrite = a.toldToWrite || passesFlag
		return a.takeVariable(operand)
	})
}

// goals is for a build tool whose targets are code, such as Gradle.
func (a *analysis) goals(r rule, operands []string) {
	names := a.namesAmong(operands)
	if len(names) == 0 {
		a.widen(ledger.Anything)
	}
	for _, name := range names {
		// Gradle puts the project first, and sbt and rake put arguments last.
		name, _, _ = strings.Cut(strings.ReplaceAll(name, "[", " "), " ")
		isFile := strings.Contains(name, "/") && path.Ext(name) != ""
		isHarmless := arguments{operands: []string{name[strings.LastIndex(name, ":")+1:]}}.has(r.clauses[harmlessGoals])
		if (isFile || isHarmless) && !a.toldToWrite {
			a.widen(ledger.Checking)
		} else {
			a.byName(name, arguments{}, ledger.Checking)
		}
	}
}

// target is an entry of a Makefile or its like.
type target struct{ needs, recipe []string }

// targets is for make and its like. A target goes by its name, unless it is seen to format or generate.
func (a *analysis) targets(r rule, args arguments) {
	// The number after -j is optional, so the table cannot list it as a value.
	names := slices.DeleteFunc(a.namesAmong(r.files(args)), func(name string) bool { return strings.Trim(name, "0123456789") == "" })
	if len(names) == 0 {
		a.widen(ledger.Anything)
		return
	}
	file := findUpwards(cmp.Or(a.dir, a.start), slices.Concat(args.values(r.clauses[fileFlags]), r.clauses[manifestName])...)
	defined, seen := targetsIn(file), map[string]bool{}
	for i, name := range names {
		_, isDefined := defined[name]
		if isArgument := i > 0 && !isDefined && strings.ContainsAny(name, "./"); isArgument {
			continue
		}
		if a.leadsToRewrite(defined, name, path.Dir(file), seen) {
			a.rewrites = true
			a.widen(ledger.Anything)
		}
		a.byName(name, args, ledger.Linting)
	}
}

func (a *analysis) leadsToRewrite(defined map[string]target, name, dir string, seen map[string]bool) bool {
	if seen[name] {
		return false
	}
	seen[name] = true
	isFile := path.Ext(name) != ""
	return !isFile && nameSaysRewrite(name) || a.recipeRewrites(defined[name].recipe, dir) ||
		slices.ContainsFunc(defined[name].needs, func(need string) bool { return a.leadsToRewrite(defined, need, dir, seen) })
}

// recipeRewrites counts only the programs that are known to format or generate, since most recipes have an unknown one.
func (a *analysis) recipeRewrites(recipe []string, dir string) bool {
	if len(recipe) == 0 {
		return false
	}
	inner := newAnalysis(dir, a.getenv)
	inner.scriptsLeft = a.scriptsLeft
	variable := regexp.MustCompile(`\$\(\w+\)|\$\{\w+\}|\{\{[^{}]*\}\}`)
	for _, line := range recipe {
		// $(GO) is most likely go, and $(MAKE) is make.
		inner.script(variable.ReplaceAllStringFunc(strings.TrimLeft(line, "@-+ \t"), func(use string) string {
			return strings.Join(wordsOf(use), "-")
		}))
	}
	return inner.rewrites
}

func targetsIn(file string) map[string]target {
	data := readText(file)
	var tasks struct{ Tasks map[string]any }
	switch path.Ext(file) {
	case ".yml", ".yaml":
		_ = yaml.Unmarshal(data, &tasks) // The runner will say what is wrong with it.
	case ".toml":
		_ = toml.Unmarshal(data, &tasks)
	default:
		return makeTargets(string(data))
	}
	defined := map[string]target{}
	for name, task := range tasks.Tasks {
		defined[name] = taskTarget(task)
	}
	return defined
}

// makeTargets reads a Makefile or a justfile.
func makeTargets(text string) map[string]target {
	defined := map[string]target{}
	var current []string
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		var entry target
		header, _, _ := strings.Cut(line, "#")
		names, needs, isRule := strings.Cut(header, ":")
		switch {
		case strings.TrimSpace(header) == "":
		case line[0] == '\t' || line[0] == ' ':
			entry.recipe = []string{strings.TrimSpace(line)}
		case isRule && !strings.Contains(needs, "="):
			needs, inline, _ := strings.Cut(needs, ";")
			current, entry.recipe = strings.Fields(strings.TrimPrefix(names, "@")), strings.FieldsFunc(inline, func(r rune) bool { return r == '\n' })
			entry.needs = strings.FieldsFunc(needs, func(r rune) bool { return r <= ' ' || strings.ContainsRune(":|&()", r) })
		}
		for _, name := range current {
			defined[name] = target{append(defined[name].needs, entry.needs...), append(defined[name].recipe, entry.recipe...)}
		}
	}
	return defined
}

// taskTarget reads a task of a Taskfile or of mise, or a part of one.
func taskTarget(task any) (t target) {
	add := func(part target) { t = target{append(t.needs, part.needs...), append(t.recipe, part.recipe...)} }
	switch task := task.(type) {
	case string:
		t.recipe = []string{task}
	case []any:
		for _, item := range task {
			add(taskTarget(item))
		}
	case map[string]any:
		for _, field := range []string{"cmd", "cmds", "run"} {
			add(taskTarget(task[field]))
		}
		for _, field := range []string{"task", "deps", "depends", "depends_post"} {
			named := taskTarget(task[field])
			add(target{needs: append(named.needs, named.recipe...)})
		}
	}
	return t
}
