package scan

import (
	"bytes"
	"math"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
	"github.com/hermes-git/hermes-git/filters/scan/internal/words"
)

// rank decides which rule reports a value that several match: the lowest.
type rank int

const (
	byKnownValue rank = iota - 1
	byShape
	byPosition
	byGuess
	byLooseGuess
	byContext
	byNeighbours
	byShapeAlone
	byCommonShapeAlone
	personal
	personalWord
)

type rule struct {
	id       string
	category Category
	summary  string
	rank     rank
	// pattern is nil in a rule about file names.
	pattern *search.Pattern
	// path, if not empty, is an expression that limits the rule to some files.
	path string
	// group is the submatch that holds the value; 0 means the first that is not empty.
	group int
	// ungrouped is true if the value is the whole match, whatever groups it has.
	ungrouped bool
	// named is true if the match takes in the name that leads up to it.
	named bool
	// builtIn is true for a rule about secrets that spares public keys and ciphertext.
	builtIn bool
	// custom is true for a rule from .gitleaks.toml.
	custom bool
	// opaque is true if even the start of a value is secret, as a password's is.
	opaque bool
	// far is true if a match needs much of the text around it.
	far bool
	// shape is the expression of a token that is known by its prefix.
	shape string
	// mostWords, if not 0, is the share of words from which a value is not a secret.
	mostWords float64
	// companions must all be near a match.
	companions []companion
	// entropy is what a value must exceed, in bits per byte.
	entropy float64
	// accept, if not nil, tells a real value from a lookalike.
	accept func(hit) bool
	// exceptions describe matches that are not findings at all.
	exceptions []exception
}

// hit is a match of a rule.
type hit struct {
	rule         *rule
	src          Source
	text         []byte
	match, value span
}

func (r *rule) appliesTo(path string) bool {
	return r.path == "" || search.Compiled(r.path).MatchString(path)
}

func (r *rule) hit(text []byte, offsets []int) hit {
	h := hit{rule: r, text: text, match: span{offsets[0], offsets[1]}}
	// A match that ends with its line does not reach into the next one.
	h.match.end = h.match.start + len(bytes.TrimRight(h.match.of(text), "\n"))
	h.value = h.match
	for group := max(r.group, 1); !r.ungrouped && 2*group < len(offsets); group++ {
		if start, end := offsets[2*group], offsets[2*group+1]; start < end {
			h.value = span{start, end}
			break
		}
	}
	if r.named {
		h.match.start -= search.Run(text[:h.match.start], longestName, isNameByte)
	}
	return h
}

func isNameByte(b byte) bool { return search.IsWord(b) || b == '.' || b == '-' }

func (h hit) real() bool {
	r := h.rule
	return h.value.start < h.value.end &&
		(r.entropy == 0 || entropy(h.value.of(h.text)) > r.entropy) &&
		(r.mostWords == 0 || words.Share(h.String()) < r.mostWords) &&
		(r.accept == nil || r.accept(h)) &&
		(!r.builtIn || !isHarmless(h)) &&
		!slices.ContainsFunc(r.exceptions, func(e exception) bool { return e.covers(h.src, h) })
}

func (h hit) String() string { return string(h.value.of(h.text)) }

// neighbourhood is how much of its line a rule sees on each side of a value.
const neighbourhood = 32

func (h hit) before() []byte { return h.leadUp(neighbourhood) }

func (h hit) leadUp(reach int) []byte {
	return h.text[h.value.upTo("\n", reach, h.text).start:h.value.start]
}

func (h hit) after() []byte {
	return h.text[h.value.end:h.value.upTo("\n", neighbourhood, h.text).end]
}

// line returns the lines of the match. A very long one is clipped, or a
// minified file with many matches would take quadratic time.
func (h hit) line() []byte {
	return bytes.TrimSuffix(h.match.upTo("\n", nearContext, h.text).of(h.text), []byte("\r"))
}

// entropy is Shannon's, in bits per byte.
func entropy(value []byte) float64 {
	var counts [256]int
	for _, b := range value {
		counts[b]++
	}
	bits := 0.0
	for _, count := range &counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
