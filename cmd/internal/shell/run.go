package shell

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// run adds what one command can do. The caller restores the scope.
func (a *analysis) run(words []string) {
	for len(words) > 0 && a.takeVariable(words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	asksForHelp := len(words) == 2 && !strings.Contains(words[0], "/") && (words[1] == "--version" || words[1] == "--help")
	if asksForHelp {
		return
	}
	r, rest := lookUp(rulesOf(a.fromTop(words[0])), words[1:])
	args := r.parse(rest)
	own := args
	if r.action == wraps || r.action == script {
		own, _ = r.handedOn(args)
	}
	for _, dir := range own.values(r.clauses[dirFlags]) {
		a.dir = resolve(a.dir, dir)
	}
	a.writes(own.values(r.clauses[outputFlags])...)
	a.reach.Commits = a.reach.Commits || r.has(commits)
	a.reach.MovesGit = a.reach.MovesGit || r.has(movesGit) || args.has(r.clauses[gitFlags])
	a.reach.Wipes = a.reach.Wipes || r.has(wipes) || args.has(r.clauses[wipeFlags])
	a.reach.RemovesWorktree = a.reach.RemovesWorktree || r.has(unlinks)
	a.reach.SetsModes = a.reach.SetsModes || r.has(setsModes)
	if r.has(locks) {
		a.widen(ledger.Checking)
	}
	a.perform(r.actionFor(own, a.toldToWrite), r, args)
}

// takeVariable reads a word such as CI=1, as env and make do. It reports false for any other.
func (a *analysis) takeVariable(word string) bool {
	name, value, isVariable := strings.Cut(word, "=")
	if !isVariable || isFlag(name) || strings.Contains(name, "/") {
		return false
	}
	a.toldToWrite = a.toldToWrite || variableSaysWrite(name, value)
	return true
}

// fromTop spells a program of the project as a relative path, so that it does not pass for an installed one.
func (a *analysis) fromTop(program string) string {
	if !path.IsAbs(program) {
		return program
	}
	if found := findUpwards(a.start, ".git"); found != "" {
		if inside, ok := strings.CutPrefix(program, path.Dir(found)+"/"); ok {
			return "./" + inside
		}
	}
	return program
}

// isSystemTool reports whether rows are those of a tool such as fmt, sync or test. Projects use such names for other things.
func isSystemTool(rules []rule) bool { return len(rules) > 0 && rules[0].has(systemTool) }

// rulesOf finds a program's rows, whatever folder or version its name has.
func rulesOf(program string) []rule {
	dir, name := path.Split(program)
	name, _, _ = strings.Cut(strings.TrimSuffix(name, ".exe"), "@")
	rules := rulesFor(name)
	if len(rules) == 0 {
		rules = rulesFor(strings.TrimRight(name, "0123456789.-"))
	}
	isInstalled := dir == "" || strings.Contains(program, "@") || path.IsAbs(dir)
	inToolFolder := slices.Contains([]string{".", "bin", ".bin"}, path.Base(dir))
	// A project's bin/rails is Rails, but neither its bin/test nor @playwright/test is the shell's test.
	isNamesake := isSystemTool(rules) && dir != "" && !path.IsAbs(dir)
	isOurs := strings.HasPrefix(name, "hermes-git")
	switch {
	case isOurs:
		return rulesFor("hermes-git")
	case name == "" || isNamesake || !isInstalled && !inToolFolder:
		return nil
	}
	return rules
}

// actionFor applies a row's exceptions, and those that hold for every row.
func (r rule) actionFor(args arguments, toldToWrite bool) action {
	act, excepted := r.action, false
	if i := slices.IndexFunc(r.exceptions, func(e exception) bool { return args.has(e.given) }); i >= 0 {
		act, excepted = r.exceptions[i].action, true
	}
	hasWritingFlag := !excepted && slices.ContainsFunc(args.flags, flagSaysWrite)
	mayHideFlag := len(r.exceptions) > 0 && slices.ContainsFunc(args.operands, func(word string) bool { return word == unknown })
	switch {
	case r.has(unlessPattern) && slices.ContainsFunc(args.all, regexp.MustCompile(r.text(unlessPattern)).MatchString):
		return anything
	case act == lints && hasWritingFlag && !r.has(commits):
		return fixes
	case (act == checks || act == goals || act == targets || act == anything) && hasWritingFlag, (act == checks || act == lints) && toldToWrite:
		return generates
	case act == reads && mayHideFlag:
		// It most likely reads. As a check it gets a snapshot, so that a change is at least told of.
		return checks
	}
	return act
}

func (a *analysis) perform(act action, r rule, args arguments) {
	a.rewrites = a.rewrites || act == generates || act == formats || act == fixes
	switch files := r.files(args); act {
	case reads:
	case checks, lints:
		a.widen(ledger.Class(act))
		a.writes(reportFiles(args)...)
	case formats, fixes:
		a.format(files, args, act == formats)
	case writes:
		for _, file := range files {
			if r.has(siblings) {
				file = strings.TrimSuffix(file, path.Ext(file)) + "*"
			}
			a.writes(file)
		}
	case removes:
		a.removes(files...)
	case copies, moves:
		a.copy(files, args.values(r.clauses[intoFlags]), act == moves)
	case fills:
		a.writes(".")
	case finds:
		a.find(args.all)
	case wraps:
		a.wrap(r, args)
	case shell:
		for _, line := range files {
			a.script(line)
		}
	case script:
		a.packageScript(r, args)
	case goals:
		a.goals(r, files)
	case targets:
		a.targets(r, args)
	default:
		a.widen(ledger.Anything)
	}
}

// reportFiles are where the table's row for every check sends its report.
func reportFiles(args arguments) []string {
	every := rulesFor("*")[0]
	return every.parse(args.all).values(every.clauses[outputFlags])
}

// format is for a program that rewrites the files that it is given, and the whole project if it is given none.
func (a *analysis) format(operands []string, args arguments, keepsToFolders bool) {
	var files []string
	for _, operand := range operands {
		isSetting := slices.ContainsFunc(args.flags, func(f flag) bool { return f.next == operand && flagTakesSetting(f.name) })
		if operand = strings.TrimSuffix(operand, "/..."); !isSetting && a.mayBePath(operand) {
			files = append(files, operand)
		}
	}
	isOpenEnded := func(file string) bool {
		isFolder := a.isFolder(file) || path.Ext(file) == "" || strings.Contains(file, "*")
		return path.Clean(file) == "." || isFolder && !keepsToFolders
	}
	if len(files) == 0 || slices.ContainsFunc(files, isOpenEnded) {
		a.widen(ledger.Anything)
		return
	}
	a.writes(files...)
}

func (a *analysis) mayBePath(word string) bool {
	isVersion := word != "." && strings.Trim(word, "0123456789.") == ""
	return strings.ContainsAny(word, "./*"+unknown) && !isVersion || a.isFolder(word)
}

func (a *analysis) isFolder(name string) bool {
	info, err := os.Stat(resolve(a.dir, name))
	return err == nil && info.IsDir()
}

// copy names each file's new place, so that a copy into a folder does not cover the rest of that.
func (a *analysis) copy(files, into []string, removesSources bool) {
	if files = slices.Concat(files, into); len(files) < 2 {
		a.widen(ledger.Anything)
		return
	}
	sources, destination := files[:len(files)-1], files[len(files)-1]
	if removesSources {
		a.removes(sources...)
	}
	if isRemote := strings.Contains(strings.Split(destination, "/")[0], ":"); isRemote {
		return
	}
	for _, source := range sources {
		// cp and rsync may copy a folder's contents in place of the folder.
		mayBeContents := strings.HasSuffix(source, "/") || strings.ContainsAny(source, ":"+unknown)
		goesInto := path.Ext(source) != "" || path.Clean(destination) == "." || strings.HasSuffix(destination, "/")
		if goesInto && a.isFolder(destination) && !mayBeContents {
			a.writes(path.Join(destination, path.Base(source)))
		} else {
			a.writes(destination)
		}
	}
}

func (a *analysis) wrap(r rule, args arguments) {
	_, command := r.handedOn(args)
	a.pathsDiffer = a.pathsDiffer || r.has(container)
	switch {
	case len(command) == 0 && r.has(container):
		a.widen(ledger.Anything) // It runs the image's own command.
	case len(command) == 0:
	case r.has(runsPackages) && isSystemTool(rulesOf(command[0])):
		a.byName(command[0], args, ledger.Anything) // In uv run sync, that is the project's own.
	case len(command) == 1 && strings.Contains(command[0], " "):
		a.script(command[0])
	case r.has(appends):
		a.run(append(withUnknown(command, args.values([]string{"-I"})), unknown))
	default:
		a.run(command)
	}
}

// withUnknown puts an unknown word in place of each placeholder, such as {}.
func withUnknown(words, placeholders []string) []string {
	words = slices.Clone(words)
	for _, placeholder := range placeholders {
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], placeholder, unknown)
		}
	}
	return words
}
