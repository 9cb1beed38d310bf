package scan

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// How far from an added line a match that touches it may begin or end.
const (
	nearContext = 2 << 10
	farContext  = 64 << 10
)

// ruleSet holds rules by how much text they need to see.
type ruleSet struct {
	near, far pass
	inBinary  func() pass
	names     []*rule
}

// pass is a group of rules whose keywords are looked for together.
type pass struct {
	rules   []*rule
	index   *search.Index
	context int
}

func newRuleSet(rules []*rule) *ruleSet {
	var near, far, names []*rule
	for _, r := range rules {
		switch {
		case r.pattern == nil:
			names = append(names, r)
		case r.far || r.custom || r.id == privateKeyRule:
			far = append(far, r)
		default:
			near = append(near, r)
		}
	}
	inBinary := sync.OnceValue(func() pass { return newPass(unbounded(near), nearContext) })
	return &ruleSet{newPass(near, nearContext), newPass(far, farContext), inBinary, names}
}

func newPass(rules []*rule, context int) pass {
	patterns := make([]*search.Pattern, len(rules))
	for i, r := range rules {
		patterns[i] = r.pattern
	}
	return pass{rules, search.NewIndex(patterns), context}
}

// query is a text to search.
type query struct {
	src  Source
	text []byte
	// added are the parts of text that a hit must touch.
	added spans
	// wanted chooses among the rules.
	wanted func(*rule) bool
	binary bool
}

// secretsIn finds the secrets in a short text.
func (set *ruleSet) secretsIn(text string) []hit {
	return set.find(query{text: []byte(text), added: spans{{0, len(text)}}, wanted: isSecretRule}, new(search.Text))
}

func isSecretRule(r *rule) bool { return r.category == Secret }

// find returns the hits in the order of their values.
func (set *ruleSet) find(q query, scratch *search.Text) []hit {
	var hits []hit
	passes := []pass{set.near, set.far}
	if q.binary {
		passes = append(passes, set.inBinary())
	}
	for _, p := range passes {
		for _, region := range q.added.widen(p.context, len(q.text)) {
			hits = append(hits, p.find(q, region, scratch)...)
		}
	}
	hits = dropOutranked(hits)
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(a.value.start, b.value.start) })
	return slices.CompactFunc(hits, func(a, b hit) bool { return a.rule.id == b.rule.id && a.value == b.value })
}

func (p pass) find(q query, region span, scratch *search.Text) []hit {
	var hits []hit
	scratch.Load(region.of(q.text), p.index)
	for i, r := range p.rules {
		if !scratch.Mentions(i, r.pattern) || !q.wanted(r) || !r.appliesTo(q.src.Path) {
			continue
		}
		var own []hit
		for _, offsets := range scratch.Matches(i, r.pattern) {
			h := r.hit(region.of(q.text), offsets)
			h.src, h.text, h.match, h.value = q.src, q.text, h.match.shift(region.start), h.value.shift(region.start)
			if q.added.overlap(h.match) && h.real() {
				own = append(own, h)
			}
		}
		for _, other := range r.companions {
			own = other.accompanied(own, q.text)
		}
		hits = append(hits, own...)
	}
	return hits
}

// dropOutranked reports a value once, so that one allowlist line allows it.
func dropOutranked(hits []hit) []hit {
	var kept []hit
	var taken spans
	for level := byKnownValue; level <= personalWord; level++ {
		values := slices.Clone(taken)
		for _, h := range hits {
			if h.rule.rank == level && !taken.overlap(h.value) {
				kept, values = append(kept, h), append(values, h.value)
			}
		}
		taken = merge(values)
	}
	return kept
}
