package search

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern is a regular expression that applies only to a text that holds one of
// its keywords. It is compiled on first use, and panics then if it is invalid.
// It is safe for concurrent use.
type Pattern struct {
	// Nested lets another match begin inside the first group of the last one,
	// if that group is on a later line than the match starts on.
	Nested bool
	// Viable, if not nil, is a quick test that the text from a match's start on passes.
	Viable func(rest []byte) bool

	keywords []string
	// matches, if not nil, does the work of the expression.
	matches func(text []byte, keywords []int) [][]int
	// starts lists where a match may begin. If it cannot tell, ok is false.
	starts             func(t *Text, keywords []int) (offsets []int, ok bool)
	anywhere, anchored func() *regexp.Regexp
}

// Keywords returns the words of which a text must hold one.
func (p *Pattern) Keywords() []string { return p.keywords }

// Lazy returns a function that compiles expr when it is first called.
func Lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Anywhere searches the whole text, exactly as the regexp package does.
func Anywhere(expr string, keywords []string) *Pattern {
	return &Pattern{
		keywords: usable(keywords),
		starts:   func(*Text, []int) ([]int, bool) { return nil, false },
		anywhere: Lazy(expr),
		anchored: Lazy(`^(?:` + expr + `)`),
	}
}

// AtLiterals tries expr only at the literals that its matches begin with, if it
// has any. A leading \b also holds after an escape such as \n or %20.
func AtLiterals(expr string, keywords []string) *Pattern {
	p := Anywhere(expr, keywords)
	opening := sync.OnceValue(func() opening { return openingOf(expr, p.keywords) })
	p.starts = func(t *Text, keywords []int) ([]int, bool) {
		o := opening()
		if o.literals == nil {
			return nil, false
		}
		if !o.atKeywords {
			keywords = t.offsetsOf(o.literals)
		}
		return slices.DeleteFunc(keywords, func(at int) bool {
			return o.atWord && !StartsWord(t.bytes[:at]) ||
				!slices.ContainsFunc(o.literals, func(literal string) bool { return t.has(at, literal) })
		}), true
	}
	return p
}

// AtRuns tries expr where the run of bytes that leads up to a keyword begins,
// such as the name before an "@".
func AtRuns(expr string, keywords []string, inRun func(byte) bool) *Pattern {
	const longestRun = 100
	p := Anywhere(expr, keywords)
	p.starts = func(t *Text, keywords []int) ([]int, bool) {
		var starts []int
		for _, keyword := range keywords {
			if run := Run(t.bytes[:keyword], longestRun, inRun); run < longestRun {
				starts = append(starts, keyword-run)
			}
		}
		return starts, true
	}
	return p
}

// AtKeywords leaves the matching to a function, which gets the offset of a keyword.
// It returns submatch offsets as the regexp package does, or nil.
func AtKeywords(keywords []string, match func(text []byte, keyword int) []int) *Pattern {
	return &Pattern{keywords: usable(keywords), matches: func(text []byte, keywords []int) (all [][]int) {
		next := 0
		for _, keyword := range keywords {
			if keyword < next {
				continue
			}
			if offsets := match(text, keyword); offsets != nil {
				all, next = append(all, offsets), offsets[1]
			}
		}
		return all
	}}
}

// InWhole leaves a text that holds a keyword to a function, which returns the offsets of all its matches.
func InWhole(keywords []string, matches func(text []byte) [][]int) *Pattern {
	return &Pattern{keywords: usable(keywords), matches: func(text []byte, _ []int) [][]int { return matches(text) }}
}

// Matches yields the submatch offsets of p's successive matches. p is the i-th
// pattern of the Index that t was loaded with. Call it once per load.
func (t *Text) Matches(i int, p *Pattern) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if p.matches != nil {
			slices.Values(p.matches(t.bytes, t.keywords[i]))(yield)
			return
		}
		starts, ok := p.starts(t, t.keywords[i])
		if !ok {
			slices.Values(p.anywhere().FindAllSubmatchIndex(t.bytes, -1))(yield)
			return
		}
		next := 0
		for _, start := range starts {
			if start < next || p.Viable != nil && !p.Viable(t.bytes[start:]) {
				continue
			}
			next = start + 1
			match := p.anchored().FindSubmatchIndex(t.bytes[start:])
			if match == nil {
				continue
			}
			for j, offset := range match {
				if offset >= 0 {
					match[j] += start
				}
			}
			if p.Nested && match[2] >= 0 && bytes.IndexByte(t.bytes[start:match[2]], '\n') >= 0 {
				next = max(next, match[2])
			} else {
				next = max(next, match[1])
			}
			if !yield(match) {
				return
			}
		}
	}
}

// Mentions reports whether p, the i-th pattern, applies to t at all.
func (t *Text) Mentions(i int, p *Pattern) bool {
	return len(t.keywords[i]) > 0 || len(p.keywords) == 0
}

func (t *Text) offsetsOf(literals []string) []int {
	var offsets []int
	for _, literal := range literals {
		for at := 0; ; at++ {
			skipped := bytes.Index(t.lower[at:], []byte(literal))
			if skipped < 0 {
				break
			}
			at += skipped
			offsets = append(offsets, at)
		}
	}
	slices.Sort(offsets)
	return offsets
}

// Run counts the bytes at the end of text that are in a run, up to limit.
func Run(text []byte, limit int, inRun func(byte) bool) int {
	n := 0
	for n < limit && n < len(text) && inRun(text[len(text)-1-n]) {
		n++
	}
	return n
}

// IsWord reports whether b is in \w.
func IsWord(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_'
}

// StartsWord reports whether what follows before is not the rest of a word.
func StartsWord(before []byte) bool {
	n := len(before)
	return n == 0 || !IsWord(before[n-1]) ||
		n >= 2 && before[n-2] == '\\' && strings.IndexByte("nrt", before[n-1]) >= 0 ||
		n >= 3 && before[n-3] == '%' && '0' <= before[n-2] && before[n-2] <= '7'
}
