package search

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// opening is what all matches of an expression begin with.
type opening struct {
	// literals are in lower case. There are none if the whole text must be searched.
	literals []string
	// atKeywords is true if each literal begins with a keyword.
	atKeywords bool
	atWord     bool
}

func openingOf(expr string, keywords []string) opening {
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil || wanders(re) {
		return opening{}
	}
	literals, _ := prefixes(re)
	o := opening{literals: literals, atKeywords: true, atWord: re.Op == syntax.OpConcat && re.Sub[0].Op == syntax.OpWordBoundary}
	for _, literal := range literals {
		if len(literal) < 2 {
			return opening{}
		}
		o.atKeywords = o.atKeywords && slices.ContainsFunc(keywords, func(word string) bool { return strings.HasPrefix(literal, word) })
	}
	return o
}

// HasPrefix reports whether every match of expr begins with one of a few literals, of three bytes or more.
func HasPrefix(expr string) bool {
	literals := openingOf(expr, nil).literals
	return len(literals) > 0 && !slices.ContainsFunc(literals, func(literal string) bool { return len(literal) < 3 })
}

// wanders reports whether re can cross a long stretch of any text, as ".*" does.
// Trying it at every start would take quadratic time.
func wanders(re *syntax.Regexp) bool {
	const long = 64
	repeatsLong := re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && (re.Max < 0 || re.Max > long)
	if repeatsLong && (re.Sub[0].Op == syntax.OpAnyChar || re.Sub[0].Op == syntax.OpAnyCharNotNL) {
		return true
	}
	return slices.ContainsFunc(re.Sub, wanders)
}

// prefixes returns strings of which every match of re begins with one. If whole
// is true, every match also ends there.
func prefixes(re *syntax.Regexp) (set []string, whole bool) {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpWordBoundary:
		return []string{""}, true
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(re.Rune))}, true
	case syntax.OpCharClass:
		return classPrefixes(re.Rune)
	case syntax.OpCapture:
		return prefixes(re.Sub[0])
	case syntax.OpQuest:
		set, whole = prefixes(re.Sub[0])
		return append(set, ""), whole
	case syntax.OpAlternate:
		whole = true
		for _, sub := range re.Sub {
			more, subWhole := prefixes(sub)
			set, whole = append(set, more...), whole && subWhole
		}
		return set, whole
	case syntax.OpConcat:
		return concatPrefixes(re.Sub)
	default:
		return []string{""}, false
	}
}

func classPrefixes(ranges []rune) (set []string, whole bool) {
	const most = 8
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if len(set) == most {
				return []string{""}, false
			}
			set = append(set, string(unicode.ToLower(r)))
		}
	}
	slices.Sort(set)
	return slices.Compact(set), true
}

func concatPrefixes(parts []*syntax.Regexp) (set []string, whole bool) {
	const most = 32
	set = []string{""}
	for _, part := range parts {
		tails, whole := prefixes(part)
		if len(set)*len(tails) > most {
			return set, false
		}
		var longer []string
		for _, head := range set {
			for _, tail := range tails {
				longer = append(longer, head+tail)
			}
		}
		if set = longer; !whole {
			return set, false
		}
	}
	return set, true
}
