package scan

import (
	"fmt"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// RulePersonalData is the rule that reports a file which gains the addresses or numbers of many people.
const RulePersonalData = "personal-data"

const fewestInExport = 20

// people collects the different email addresses and phone numbers that a file gains, until they are enough for an export.
type people struct {
	contacts map[string]bool
	// The finding is about the first of them.
	category Category
	line     int
	member   string
	// lastCounts is what mayBeExport said of the last file or member.
	lastPath   string
	lastCounts bool
}

func isContactRule(r *rule) bool { return r.category == Email || r.category == Phone }

func (p *people) areMany() bool { return len(p.contacts) >= fewestInExport }

var (
	// Authors and translators sign their work, and changelogs, manifests and lockfiles quote them.
	listOfAuthors = search.Lazy(`(?i)(?:^|/)(?:` +
		`[^/]*(?:authors|contributors|maintainers|committers|codeowners|mailmap|changelog|third[_-]?party)[^/]*` +
		`|(?:changes|history|news|release[_-]?notes|releases?|credits|thanks|notices?|copying|copyright|licen[cs]es?|acknowledge?ments|humans|keys|owners)` +
		`[\d.-]*(?:\.(?:md|rst|txt|adoc|html))?` +
		`|[^/]*(?:\.lock|\.lockb|[.-]lock\.(?:json|ya?ml)|\.(?:spdx|cdx)\.json|\.cff|\.spec|\.gemspec|\.pot?|\.license\.txt)` +
		`|(?:package|composer|npm-shrinkwrap)\.json|(?:pyproject|cargo)\.toml|pom\.xml` +
		`)(?:\.gz)?$`)
	creditLine = search.Lazy(`(?i)copyright|\(c\)|©|@author|-by:|^\W*(?:authors?|maintainers?):`)
)

// mayBeExport leaves out commit messages, lists of authors, and the code of tests, whose people are made up.
func mayBeExport(path string) bool {
	return path != "" && !listOfAuthors().MatchString(path) && (!filters.IsProgram(path) || !filters.IsTest(path))
}

func (p *people) add(h hit, member string, line int) {
	if h.src.Path != p.lastPath {
		p.lastPath, p.lastCounts = h.src.Path, mayBeExport(h.src.Path)
	}
	const longestCredit = 100 // An export may be one long line.
	if !p.lastCounts || creditLine().Match(h.leadUp(longestCredit)) {
		return
	}
	if p.contacts == nil {
		p.contacts, p.category, p.line, p.member = map[string]bool{}, h.rule.category, line, member
	}
	contact := strings.ToLower(h.String())
	if h.rule.category == Phone {
		contact = digitsOf(contact)
	}
	p.contacts[contact] = true
}

func (p *people) rule() *rule {
	summary := fmt.Sprintf("a list of people, with %d or more email addresses and phone numbers", fewestInExport)
	return &rule{id: RulePersonalData, category: p.category, summary: summary, opaque: true}
}
