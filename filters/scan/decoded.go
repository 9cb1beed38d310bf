package scan

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/encoded"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// decodedHit is a secret in decoded text, and about where that lies in the source.
type decodedHit struct {
	hit
	at int
}

// decoding is the decoded parts of a source, one after another.
type decoding struct {
	text []byte
	// plain[i] is the part of text that sources[i] stands for.
	plain, sources []span
}

// partSeparator keeps one part's name from taking the next part for its value.
const partSeparator = "\n\x01\n"

// findDecoded finds the secrets under one layer of base64 or JSON escapes, other than those that are known.
func (set *ruleSet) findDecoded(q query, known []hit, scratch *search.Text) []decodedHit {
	source := withoutSecrets(q.text, known)
	var d decoding
	for _, region := range q.added.widen(nearContext, len(source)) {
		d.add(encoded.Base64(region.of(source)), region.start, q.added)
		d.add(encoded.Escaped(region.of(source)), region.start, q.added)
	}
	if len(d.text) == 0 {
		return nil
	}
	wanted := func(r *rule) bool { return isSecretRule(r) && q.wanted(r) }
	var hits []decodedHit
	for _, h := range set.find(query{src: q.src, text: d.text, added: spans{{0, len(d.text)}}, wanted: wanted}, scratch) {
		hits = append(hits, decodedHit{h, d.sourceOf(h.value.start)})
	}
	slices.SortStableFunc(hits, func(a, b decodedHit) int { return a.at - b.at })
	return hits
}

func (d *decoding) add(parts iter.Seq[encoded.Part], offset int, added spans) {
	for part := range parts {
		if source := (span{part.Start, part.End}).shift(offset); added.overlap(source) {
			d.plain, d.sources = append(d.plain, span{len(d.text), len(d.text) + len(part.Text)}), append(d.sources, source)
			d.text = append(append(d.text, part.Text...), partSeparator...)
		}
	}
}

func (d *decoding) sourceOf(at int) int {
	i := sort.Search(len(d.plain), func(i int) bool { return d.plain[i].start > at }) - 1
	plain, source := d.plain[i], d.sources[i]
	return source.start + min(at-plain.start, plain.length()-1)*source.length()/plain.length()
}

// withoutSecrets blanks the values of hits, so that each is reported once.
func withoutSecrets(text []byte, hits []hit) []byte {
	secrets := valuesOf(slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return !isSecretRule(h.rule) }))
	if len(secrets) == 0 {
		return text
	}
	return []byte(replace(string(text), secrets, func(secret string) string { return strings.Repeat("*", len(secret)) }))
}
