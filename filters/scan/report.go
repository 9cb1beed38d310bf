package scan

import (
	"bytes"
	"cmp"
	"slices"
)

// maxFindings bounds a file's findings for each rule, the allowed ones apart
// from the others, so that no number of one kind can crowd out another.
const maxFindings = 1000

const allowComment = "gitleaks:allow"

// report collects the findings of one file.
type report struct {
	scanner  *Scanner
	src      Source
	findings []Finding
	counts   map[kind]int
}

type kind struct {
	rule    *rule
	allowed bool
}

func (r *report) add(h hit, line int) {
	s := r.scanner
	r.list(h, line, s.allowlist.allows(h.rule, r.src.Path, h.String()) ||
		s.custom.allows(r.src, h) ||
		s.comments && line > 0 && bytes.Contains(h.line(), []byte(allowComment)))
}

func (r *report) list(h hit, line int, allowed bool) {
	if r.counts == nil {
		r.counts = map[kind]int{}
	}
	if r.counts[kind{h.rule, allowed}] == maxFindings {
		return
	}
	r.counts[kind{h.rule, allowed}]++
	redacted := mask
	if !h.rule.opaque {
		redacted = abbreviate(h.String())
	}
	r.findings = append(r.findings, Finding{
		Category: h.rule.category, Rule: h.rule.id, Line: line, Commit: r.src.Commit,
		Allowed: allowed, Summary: h.rule.summary, Redacted: redacted,
	})
}

// full reports whether more matches of a rule could not change the verdict.
func (r *report) full(of *rule) bool { return r.counts[kind{of, false}] == maxFindings }

func (r *report) finish() []Finding {
	if len(r.findings) == 0 {
		return nil
	}
	path := maskPath(r.src.Path, r.scanner.rules().secretsIn(r.src.Path))
	for i := range r.findings {
		r.findings[i].Path = path
	}
	slices.SortStableFunc(r.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return r.findings
}
