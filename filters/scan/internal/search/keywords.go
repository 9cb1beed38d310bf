// Package search runs hundreds of regular expressions over text quickly, by
// compiling and trying each one only where it could match.
package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Index finds the keywords of many patterns in one pass, in any ASCII letter
// case. Unlike an Aho-Corasick automaton, it takes microseconds to build.
type Index struct {
	patterns int
	// thirds has, for each pair of bytes, one bit for each byte that follows
	// that pair at the start of some keyword. Most positions fail this test.
	thirds [1 << 14]uint32
	byPair map[uint16][]keyword
}

type keyword struct {
	word    string
	pattern int
}

// NewIndex indexes the keywords of patterns.
func NewIndex(patterns []*Pattern) *Index {
	index := &Index{patterns: len(patterns), byPair: make(map[uint16][]keyword, len(patterns))}
	for i, pattern := range patterns {
		for _, word := range pattern.keywords {
			index.add(keyword{word, i})
		}
	}
	return index
}

func (x *Index) add(k keyword) {
	const anyByte = ^uint32(0)
	file := func(second byte, thirds uint32) {
		key := pair(k.word[0], second)
		x.thirds[key] |= thirds
		x.byPair[key] = append(x.byPair[key], k)
	}
	switch len(k.word) {
	case 1:
		for second := range byte(128) {
			file(second, anyByte)
		}
	case 2:
		file(k.word[1], anyByte)
	default:
		file(k.word[1], bit(k.word[2]))
	}
}

func pair(first, second byte) uint16 { return uint16(first&127)<<7 | uint16(second&127) }

func bit(b byte) uint32 { return 1 << (b & 31) }

// Text is a text in which an Index has looked. Its buffers can be used again.
type Text struct {
	bytes []byte
	lower []byte
	// keywords holds, for each pattern, the offsets of its keywords.
	keywords [][]int
}

// Load makes t stand for text.
func (t *Text) Load(text []byte, index *Index) {
	t.bytes = text
	// The padding lets the loop below look two bytes past any position.
	lower := append(append(t.lower[:0], text...), 0, 0)
	for i, b := range lower {
		lower[i] = lowerCase[b]
	}
	t.lower = lower[:len(text)]

	for len(t.keywords) < index.patterns {
		t.keywords = append(t.keywords, nil)
	}
	for i := range index.patterns {
		t.keywords[i] = t.keywords[i][:0]
	}
	for at := index.next(lower, 0); at < len(text); at = index.next(lower, at+1) {
		for _, k := range index.byPair[pair(lower[at], lower[at+1])] {
			if t.has(at, k.word) {
				t.keywords[k.pattern] = append(t.keywords[k.pattern], at)
			}
		}
	}
}

// next finds the first place from an offset on where a keyword may start. Most of
// a scan is spent in this loop, which calls nothing so that it stays in registers.
func (x *Index) next(padded []byte, from int) int {
	key := uint32(pair(padded[from], padded[from+1]))
	for i, third := range padded[from+2:] {
		if x.thirds[key&(1<<14-1)]&bit(third) != 0 {
			return from + i
		}
		key = key<<7 | uint32(third&127)
	}
	return len(padded)
}

func (t *Text) has(at int, word string) bool {
	return len(t.lower)-at >= len(word) && string(t.lower[at:at+len(word)]) == word
}

// lowerCase folds ASCII only, so offsets stay the same.
var lowerCase = func() (table [256]byte) {
	for b := range table {
		table[b] = byte(b)
		if 'A' <= b && b <= 'Z' {
			table[b] += 'a' - 'A'
		}
	}
	return table
}()

// usable lowers keywords. It returns none if one of them cannot be indexed,
// because a pattern without keywords is always tried.
func usable(keywords []string) []string {
	lowered := make([]string, len(keywords))
	for i, word := range keywords {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool { return r > '~' && (r == utf8.RuneError || unicode.SimpleFold(r) != r) }) {
			return nil
		}
		lowered[i] = strings.ToLower(word)
	}
	return lowered
}
