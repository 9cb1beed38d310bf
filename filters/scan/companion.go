package scan

import (
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// companion is another rule's match, without which a rule does not report: gitleaks' [[rules.required]].
type companion struct {
	ID string
	// A nil distance is no limit.
	WithinLines, WithinColumns *int
	// regex is that of the rule with the ID.
	regex string
}

// accompanied keeps the hits that have a companion close enough.
func (c companion) accompanied(hits []hit, text []byte) []hit {
	if len(hits) == 0 {
		return nil
	}
	var others []position
	locate := locator(text)
	for _, match := range search.Compiled(c.regex).FindAllIndex(text, maxFindings) {
		others = append(others, locate(match[0]))
	}
	if len(others) == maxFindings {
		// The rest are unknown, and a doubt must not let a secret through.
		return hits
	}
	locate = locator(text)
	return slices.DeleteFunc(hits, func(h hit) bool {
		at := locate(h.match.start)
		return !slices.ContainsFunc(others, func(other position) bool {
			return within(at.line-other.line, c.WithinLines) && within(at.column-other.column, c.WithinColumns)
		})
	})
}

func within(distance int, limit *int) bool { return limit == nil || max(distance, -distance) <= *limit }
