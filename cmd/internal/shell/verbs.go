package shell

import (
	"path"
	"slices"
	"strings"
)

// findPrograms notes git and hermes-git among a command's words, whatever wrapper comes before them.
func (a *analysis) findPrograms(words []string) {
	for i, word := range words {
		name := path.Base(word)
		a.reach.RunsGit = a.reach.RunsGit || name == "git"
		if !strings.HasPrefix(name, "hermes-git") {
			continue
		}
		if verb := verbIn(words[i+1:]); verb != "" && !slices.Contains(a.reach.Verbs, verb) {
			a.reach.Verbs = append(a.reach.Verbs, verb)
		}
	}
}

// VerbsIn finds the verbs of hermes-git in text of any language, such as a Python program or what is piped into a shell.
func VerbsIn(text string) []string {
	var a analysis
	a.findVerbsInText(text)
	return a.reach.Verbs
}

func (a *analysis) findVerbsInText(text string) {
	if !strings.Contains(text, "hermes-git") {
		return
	}
	ranGit := a.reach.RunsGit
	a.findPrograms(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`\\,;()[]", r) }))
	a.reach.RunsGit = ranGit
}

func verbIn(args []string) string {
	const mostBeforeVerb, longestVerb = 16, 16
	operands := rulesFor("hermes-git")[0].parse(args[:min(len(args), mostBeforeVerb)]).operands
	length := 1
	if len(operands) > 1 && operands[0] == "task" {
		length = 2
	}
	verb := strings.Join(operands[:min(len(operands), length)], " ")
	// The verb is stored, so no other word must pass for one.
	if len(verb) > longestVerb || strings.Trim(verb, "abcdefghijklmnopqrstuvwxyz- ") != "" {
		return ""
	}
	return verb
}

// verbMayAct is false for the verbs that only report or wait.
func verbMayAct(verb string) bool {
	return !slices.Contains([]string{
		"status", "log", "turns", "show", "blame", "scan", "doctor", "version", "completion", "help",
		"task", "task show", "task list",
	}, verb)
}
