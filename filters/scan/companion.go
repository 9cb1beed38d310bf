package scan

import (
	"bytes"
	"regexp"
	"slices"
	"sort"
)

// companion is another rule's match, without which a rule does not report: gitleaks' [[rules.required]].
type companion struct {
	regex func() *regexp.Regexp
	// A nil distance is no limit.
	withinLines, withinColumns *int
}

type position struct{ line, column int }

// accompanied keeps the hits that have a companion close enough.
func (c companion) accompanied(hits []hit, text []byte) []hit {
	if len(hits) == 0 {
		return nil
	}
	var others []position
	locate := locator(text)
	for _, match := range c.regex().FindAllIndex(text, maxFindings) {
		others = append(others, locate(match[0]))
	}
	if len(others) == maxFindings {
		// The rest are unknown, and a doubt must not let a secret through.
		return hits
	}
	return slices.DeleteFunc(hits, func(h hit) bool {
		at := locate(h.match.start)
		return !slices.ContainsFunc(others, func(other position) bool {
			return within(at.line-other.line, c.withinLines) && within(at.column-other.column, c.withinColumns)
		})
	})
}

func within(distance int, limit *int) bool { return limit == nil || max(distance, -distance) <= *limit }

func locator(text []byte) func(offset int) position {
	var starts []int
	at := 0
	for line := range bytes.Lines(text) {
		starts, at = append(starts, at), at+len(line)
	}
	return func(offset int) position {
		line := max(sort.SearchInts(starts, offset+1)-1, 0)
		return position{line, offset - starts[line]}
	}
}
