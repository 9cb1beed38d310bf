package scan

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
)

// maxFindings bounds a file's findings for each rule, the allowed ones apart
// from the others, so that no number of one kind can crowd out another.
const maxFindings = 1000

const allowComment = "gitleaks:allow"

// report collects the findings of one file.
type report struct {
	scanner *Scanner
	src     Source
	// member is the file in an archive that is being read.
	member string
	// rereading is true while content is read a second time, in another form.
	rereading bool

	people   people
	findings []Finding
	counts   map[kind]int
	listed   map[listedValue]bool
}

type kind struct {
	rule    *rule
	allowed bool
}

type listedValue struct{ rule, digest string }

// inner is the source as rules by path see it: an archive is a folder to them.
func (r *report) inner() Source {
	if r.member == "" {
		return r.src
	}
	return Source{Path: r.src.Path + path.Join("/", r.member), Commit: r.src.Commit}
}

// RuleSecretName is the rule that reports a file by its name.
const RuleSecretName = "secret-name"

var secretName = &rule{id: RuleSecretName, category: SecretFile, summary: "a file of credentials", opaque: true}

func nameHit(r *rule, name string) hit {
	whole := span{0, len(name)}
	return hit{rule: r, text: []byte(name), match: whole, value: whole}
}

// checkName applies the rules about names to the file or its member.
func (r *report) checkName() {
	name := r.inner().Path
	if filters.SecretName(name) {
		r.list(nameHit(secretName, name), 0, r.scanner.allowlist.allows(secretName, r.src.Path, name))
	} else {
		for _, byName := range r.scanner.rules().names {
			if byName.appliesTo(name) {
				r.add(nameHit(byName, name), 0)
			}
		}
	}
	for _, h := range r.scanner.rules().secretsIn(cmp.Or(r.member, name)) {
		r.add(h, 0)
	}
}

func (r *report) add(h hit, line int) { r.list(h, line, r.allows(h, line)) }

// countPerson takes a hit of any rule, whether that is listed or not.
func (r *report) countPerson(h hit, line int) {
	if isContactRule(h.rule) && !r.people.areMany() && !r.allows(h, line) {
		r.people.add(h, r.member, line)
	}
}

func (r *report) allows(h hit, line int) bool {
	s := r.scanner
	firstLine := line - bytes.Count(h.text[min(h.match.start, h.value.start):h.value.start], []byte("\n"))
	return s.allowlist.allows(h.rule, r.src.Path, h.String()) ||
		s.custom.allows(r.inner(), h) ||
		r.member == "" && s.ignores(r.src, h.rule.id, firstLine) ||
		line > 0 && s.options.honoursComments(r.src) && bytes.Contains(h.line(), []byte(allowComment))
}

// addAgain is add for a second reading, which lists only the values that the first did not.
func (r *report) addAgain(h hit, line int) {
	if !r.listed[listedValue{h.rule.id, digest(h.String())}] {
		r.add(h, line)
	}
}

func (r *report) list(h hit, line int, allowed bool) {
	if r.counts == nil {
		r.counts, r.listed = map[kind]int{}, map[listedValue]bool{}
	}
	if r.counts[kind{h.rule, allowed}] == maxFindings {
		return
	}
	r.counts[kind{h.rule, allowed}]++
	sum := digest(h.String())
	r.listed[listedValue{h.rule.id, sum}] = true
	finding := Finding{
		Category: h.rule.category, Rule: h.rule.id, Member: r.masked(r.member), Line: line, Commit: r.src.Commit,
		Allowed: allowed, Summary: h.rule.summary, Redacted: mask,
	}
	if !h.rule.opaque {
		finding.Redacted = abbreviate(h.String())
	}
	if r.scanner.options.Digests {
		finding.digest = sum
	}
	r.findings = append(r.findings, finding)
}

const digestLength = 16

// digest stands for a value in the allowlist.
func digest(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:digestLength/2])
}

// full reports whether more matches of a rule could not change the verdict.
func (r *report) full(of *rule) bool { return r.counts[kind{of, false}] == maxFindings }

func (r *report) masked(name string) string {
	if name == "" {
		return ""
	}
	return maskPath(name, r.scanner.rules().secretsIn(name))
}

func (r *report) finish() []Finding {
	if r.people.areMany() {
		r.member = r.people.member
		export := nameHit(r.people.rule(), r.src.Path)
		r.list(export, r.people.line, r.scanner.allowlist.allowsRule(RulePersonalData, r.src.Path, r.src.Path))
	}
	if len(r.findings) == 0 {
		return nil
	}
	name := r.masked(r.src.Path)
	for i := range r.findings {
		r.findings[i].Path = name
	}
	slices.SortStableFunc(r.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Member, b.Member), cmp.Compare(a.Line, b.Line))
	})
	return r.findings
}
