package scan

import (
	"regexp"
	"slices"
	"strings"
)

// exception is one of gitleaks' allowlists.
type exception struct {
	// rules limits it to some rules, if not empty.
	rules []string
	// needsAll is true if each kind of condition must hold, not just one.
	needsAll       bool
	commits        []string
	paths, regexes []func() *regexp.Regexp
	// target is what regexes look at: the "match", the "line", or else the value.
	target    string
	stopWords []string
}

func (e exception) covers(src Source, h hit) bool {
	if len(e.rules) > 0 && !slices.Contains(e.rules, h.rule.id) {
		return false
	}
	// The cheap conditions come first, which often saves compiling the others.
	conditions := [...]struct {
		stated bool
		holds  func() bool
	}{
		{len(e.commits) > 0, func() bool { return e.hasCommit(src.Commit) }},
		{len(e.stopWords) > 0, func() bool { return containsAny(strings.ToLower(h.String()), e.stopWords) }},
		{len(e.paths) > 0, func() bool { return matchesAny(e.paths, []byte(src.Path)) }},
		{len(e.regexes) > 0, func() bool { return matchesAny(e.regexes, e.subject(h)) }},
	}
	held := false
	for _, c := range conditions {
		if !c.stated {
			continue
		}
		if held = c.holds(); held != e.needsAll {
			break
		}
	}
	return held
}

func (e exception) hasCommit(id string) bool {
	return id != "" && slices.ContainsFunc(e.commits, func(commit string) bool { return strings.EqualFold(strings.TrimSpace(commit), id) })
}

func (e exception) subject(h hit) []byte {
	switch e.target {
	case "match":
		return h.match.of(h.text)
	case "line":
		return h.line()
	default:
		return h.value.of(h.text)
	}
}

func matchesAny(regexes []func() *regexp.Regexp, text []byte) bool {
	return len(text) > 0 && slices.ContainsFunc(regexes, func(re func() *regexp.Regexp) bool { return re().Match(text) })
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word != "" && strings.Contains(text, word) })
}
