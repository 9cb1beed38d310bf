package search

import (
	"bytes"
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
	// matches is given the offsets of the keywords.
	matches func(t *Text, keywords []int) [][]int
}

// Keywords returns the words of which a text must hold one.
func (p *Pattern) Keywords() []string { return p.keywords }

// Lazy returns a function that compiles expr when it is first called.
func Lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var compiled sync.Map

// Compiled is for expressions that come as data. It compiles each one once.
func Compiled(expr string) *regexp.Regexp {
	re, known := compiled.Load(expr)
	if !known {
		re, _ = compiled.LoadOrStore(expr, regexp.MustCompile(expr))
	}
	return re.(*regexp.Regexp)
}

// Anywhere searches the whole text, exactly as the regexp package does.
func Anywhere(expr string, keywords []string) *Pattern {
	return InWhole(keywords, func(text []byte) [][]int { return Compiled(expr).FindAllSubmatchIndex(text, -1) })
}

// AtLiterals tries expr only at the literals that its matches begin with, if it
// has any. A leading \b also holds after an escape such as \n or %20.
func AtLiterals(expr string, keywords []string) *Pattern {
	p, anchored := &Pattern{keywords: usable(keywords)}, Lazy(`^(?:`+expr+`)`)
	opening := sync.OnceValue(func() opening { return openingOf(expr, p.keywords) })
	p.matches = func(t *Text, starts []int) [][]int {
		o := opening()
		if o.literals == nil {
			return Compiled(expr).FindAllSubmatchIndex(t.bytes, -1)
		}
		if !o.atKeywords {
			starts = nil
			for _, literal := range o.literals {
				starts = append(starts, Offsets(t.lower, literal)...)
			}
			slices.Sort(starts)
		}
		return p.tryAt(anchored, t.bytes, slices.DeleteFunc(starts, func(at int) bool {
			return o.atWord && !StartsWord(t.bytes[:at]) ||
				!slices.ContainsFunc(o.literals, func(literal string) bool { return t.has(at, literal) })
		}))
	}
	return p
}

// AtRuns tries expr where the run of bytes that leads up to a keyword begins,
// such as the name before an "@".
func AtRuns(expr string, keywords []string, inRun func(byte) bool) *Pattern {
	const longestRun = 100
	p, anchored := &Pattern{keywords: usable(keywords)}, Lazy(`^(?:`+expr+`)`)
	p.matches = func(t *Text, keywords []int) [][]int {
		var starts []int
		for _, keyword := range keywords {
			if run := Run(t.bytes[:keyword], longestRun, inRun); run < longestRun {
				starts = append(starts, keyword-run)
			}
		}
		return p.tryAt(anchored, t.bytes, starts)
	}
	return p
}

// AtKeywords leaves the matching to a function, which gets the offset of a keyword.
// It returns submatch offsets as the regexp package does, or nil.
func AtKeywords(keywords []string, match func(text []byte, keyword int) []int) *Pattern {
	return &Pattern{keywords: usable(keywords), matches: func(t *Text, keywords []int) (all [][]int) {
		next := 0
		for _, keyword := range keywords {
			if keyword < next {
				continue
			}
			if offsets := match(t.bytes, keyword); offsets != nil {
				all, next = append(all, offsets), offsets[1]
			}
		}
		return all
	}}
}

// InWhole leaves a text that holds a keyword to a function, which returns the offsets of all its matches.
func InWhole(keywords []string, matches func(text []byte) [][]int) *Pattern {
	return &Pattern{keywords: usable(keywords), matches: func(t *Text, _ []int) [][]int { return matches(t.bytes) }}
}

// Matches returns the submatch offsets of p's successive matches. p is the i-th
// pattern of the Index that t was loaded with. Call it once per load.
func (t *Text) Matches(i int, p *Pattern) [][]int { return p.matches(t, t.keywords[i]) }

func (p *Pattern) tryAt(anchored func() *regexp.Regexp, text []byte, starts []int) (all [][]int) {
	next := 0
	for _, start := range starts {
		if start < next || p.Viable != nil && !p.Viable(text[start:]) {
			continue
		}
		next = start + 1
		match := anchored().FindSubmatchIndex(text[start:])
		if match == nil {
			continue
		}
		for j, offset := range match {
			if offset >= 0 {
				match[j] += start
			}
		}
		end := match[1]
		if p.Nested && match[2] >= 0 && bytes.IndexByte(text[start:match[2]], '\n') >= 0 {
			end = match[2]
		}
		all, next = append(all, match), max(next, end)
	}
	return all
}

// Mentions reports whether p, the i-th pattern, applies to t at all.
func (t *Text) Mentions(i int, p *Pattern) bool {
	return len(t.keywords[i]) > 0 || len(p.keywords) == 0
}

// Offsets lists where a literal starts in text.
func Offsets(text []byte, literal string) (offsets []int) {
	for at := 0; ; at++ {
		skipped := bytes.Index(text[at:], []byte(literal))
		if skipped < 0 {
			return offsets
		}
		at += skipped
		offsets = append(offsets, at)
	}
}

// HasRun reports whether a run of some length lies within a reach of the start of text.
func HasRun(text []byte, reach, length int, inRun func(byte) bool) bool {
	for end := length; end <= min(len(text), reach); {
		run := Run(text[:end], length, inRun)
		if run == length {
			return true
		}
		end += length - run
	}
	return false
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
