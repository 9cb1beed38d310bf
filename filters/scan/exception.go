package scan

import (
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// exception is one of gitleaks' allowlists, as its file has it.
type exception struct {
	// TargetRules limits it to some rules, if not empty.
	TargetRules []string
	// Condition is "and" if each kind of condition must hold, not just one.
	Condition                          string
	Commits, Paths, Regexes, StopWords []string
	// RegexTarget is what Regexes look at: the "match", the "line", or else the value.
	RegexTarget string
}

func (e exception) covers(src Source, h hit) bool {
	if len(e.TargetRules) > 0 && !slices.Contains(e.TargetRules, h.rule.id) {
		return false
	}
	// The cheap conditions come first, which often saves compiling the others.
	conditions := [...]struct {
		stated bool
		holds  func() bool
	}{
		{len(e.Commits) > 0, func() bool { return e.hasCommit(src.Commit) }},
		{len(e.StopWords) > 0, func() bool { return e.hasStopWord(strings.ToLower(h.String())) }},
		{len(e.Paths) > 0, func() bool { return matchesAny(e.Paths, []byte(src.Path)) }},
		{len(e.Regexes) > 0, func() bool { return matchesAny(e.Regexes, e.subject(h)) }},
	}
	held, needsAll := false, strings.EqualFold(e.Condition, "and") || e.Condition == "&&"
	for _, c := range conditions {
		if !c.stated {
			continue
		}
		if held = c.holds(); held != needsAll {
			break
		}
	}
	return held
}

func (e exception) hasCommit(id string) bool {
	return id != "" && slices.ContainsFunc(e.Commits, func(commit string) bool { return strings.EqualFold(strings.TrimSpace(commit), id) })
}

func (e exception) subject(h hit) []byte {
	switch e.RegexTarget {
	case "match":
		return h.match.of(h.text)
	case "line":
		return h.line()
	default:
		return h.value.of(h.text)
	}
}

func (e exception) hasStopWord(value string) bool {
	return slices.ContainsFunc(e.StopWords, func(word string) bool { return word != "" && strings.Contains(value, strings.ToLower(word)) })
}

func matchesAny(exprs []string, text []byte) bool {
	return len(text) > 0 && slices.ContainsFunc(exprs, func(expr string) bool { return search.Compiled(expr).Match(text) })
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
