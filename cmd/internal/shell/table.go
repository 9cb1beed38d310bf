package shell

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
)

//go:embed commands.txt
var table string

// action is what a command does. commands.txt explains each.
type action string

const (
	reads     action = "reads"
	checks    action = "checks"
	lints     action = "lints"
	fixes     action = "fixes"
	formats   action = "formats"
	generates action = "generates"
	anything  action = "anything"
	writes    action = "writes"
	removes   action = "removes"
	copies    action = "copies"
	moves     action = "moves"
	fills     action = "fills"
	finds     action = "finds"
	wraps     action = "wraps"
	shell     action = "shell"
	script    action = "script"
	goals     action = "goals"
	targets   action = "targets"
)

var actions = []action{reads, checks, lints, fixes, formats, generates, anything, writes, removes, copies, moves, fills, finds, wraps, shell, script, goals, targets}

// key names a clause of a row, such as output=-o, or a trait, such as +commits. commands.txt explains each.
type key string

const (
	valueFlags     key = "value"
	outputFlags    key = "output"
	dirFlags       key = "dir"
	intoFlags      key = "into"
	programFlags   key = "program"
	fileFlags      key = "file"
	workspaceFlags key = "workspaces"
	wipeFlags      key = "wipes"
	gitFlags       key = "git"
	harmlessGoals  key = "harmless"
	unlessPattern  key = "unless"
	skipCount      key = "skip"
	takeCount      key = "take"
	scriptName     key = "name"
	manifestName   key = "from"

	shortFlags   key = "+short"
	bundledFlags key = "+bundled"
	commits      key = "+commits"
	movesGit     key = "+git"
	wipes        key = "+wipes"
	unlinks      key = "+unlinks"
	setsModes    key = "+modes"
	locks        key = "+locks"
	container    key = "+container"
	appends      key = "+appends"
	siblings     key = "+siblings"
	eachOperand  key = "+each"
	inWorkspaces key = "+workspaces"
	systemTool   key = "+system"
	runsPackages key = "+packages"
)

// A subcommand inherits these clauses.
var inherited = []key{valueFlags, dirFlags, fileFlags, workspaceFlags, manifestName, shortFlags}

// rule is a row of the table.
type rule struct {
	// subcommands has the choices for each word after the program's name.
	subcommands [][]string
	action      action
	// exceptions are tried in order.
	exceptions []exception
	clauses    map[key][]string
}

// exception is what a command does if it has one of these flags or operands.
type exception struct {
	action action
	given  []string
}

func (r rule) has(trait key) bool {
	_, has := r.clauses[trait]
	return has
}

func (r rule) text(clause key) string { return strings.Join(r.clauses[clause], ",") }

func (r rule) number(clause key) int {
	number, _ := strconv.Atoi(r.text(clause))
	return number
}

// rulesFor parses only the rows of one program, since a hook reads the table anew at each call.
func rulesFor(program string) (rules []rule) {
	for row := range strings.Lines(table) {
		programs, _, _ := strings.Cut(row, " ")
		if strings.Contains(programs, program) && row[0] != '#' && slices.Contains(strings.Split(programs, ","), program) {
			rules = append(rules, parseRule(row))
		}
	}
	return rules
}

func parseRule(row string) rule {
	command, behaviour, _ := strings.Cut(row, " : ")
	fields := strings.Fields(behaviour)
	r := rule{action: action(fields[0]), clauses: map[key][]string{}}
	for _, choices := range strings.Fields(command)[1:] {
		r.subcommands = append(r.subcommands, strings.Split(choices, ","))
	}
	for _, field := range fields[1:] {
		name, list, _ := strings.Cut(field, "=")
		if slices.Contains(actions, action(name)) {
			r.exceptions = append(r.exceptions, exception{action(name), strings.Split(list, ",")})
		} else {
			r.clauses[key(name)] = strings.Split(list, ",")
		}
	}
	return r
}

// lookUp finds the row with the most of a command's subcommands, and returns the arguments without those.
func lookUp(rules []rule, args []string) (found rule, rest []string) {
	found, rest = rule{action: anything}, args
	for depth := 0; len(rules) > 0; depth++ {
		if i := slices.IndexFunc(rules, func(r rule) bool { return len(r.subcommands) == depth }); i >= 0 {
			found, rest = rules[i].under(found), args
		}
		continuedBy := func(word string) []rule {
			return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool {
				return len(r.subcommands) <= depth || !slices.Contains(r.subcommands[depth], word)
			})
		}
		// A subcommand may look like a flag, as in python -m.
		leading := args[:min(found.parse(args).firstOperand+1, len(args))]
		i := slices.IndexFunc(leading, func(word string) bool {
			return (isFlag(word) || word == leading[len(leading)-1]) && len(continuedBy(word)) > 0
		})
		if i < 0 {
			break
		}
		rules, args = continuedBy(args[i]), slices.Delete(slices.Clone(args), i, i+1)
	}
	return found, rest
}

// under gives a subcommand's rule what it inherits.
func (r rule) under(parent rule) rule {
	for _, clause := range inherited {
		if parent.has(clause) {
			r.clauses[clause] = slices.Concat(r.clauses[clause], parent.clauses[clause])
		}
	}
	return r
}
