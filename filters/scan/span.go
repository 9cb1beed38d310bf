package scan

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
)

// span is a half-open range of byte offsets.
type span struct{ start, end int }

func (s span) of(text []byte) []byte { return text[s.start:s.end] }

func (s span) length() int { return s.end - s.start }

func (s span) shift(by int) span { return span{s.start + by, s.end + by} }

// upTo widens s on each side as far as the nearest of some bytes, within a reach.
func (s span) upTo(bounds string, reach int, text []byte) span {
	wide := span{max(s.start-reach, 0), min(s.end+reach, len(text))}
	wide.start += bytes.LastIndexAny(text[wide.start:s.start], bounds) + 1
	if n := bytes.IndexAny(text[s.end:wide.end], bounds); n >= 0 {
		wide.end = s.end + n
	}
	return wide
}

// spans are in order and apart from each other.
type spans []span

// add appends s, which starts no earlier than the last span does.
func (all spans) add(s span) spans {
	if last := len(all) - 1; last >= 0 && s.start <= all[last].end {
		all[last].end = max(all[last].end, s.end)
		return all
	}
	return append(all, s)
}

func merge(unordered []span) spans {
	slices.SortFunc(unordered, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged spans
	for _, s := range unordered {
		merged = merged.add(s)
	}
	return merged
}

func (all spans) overlap(s span) bool {
	i := sort.Search(len(all), func(i int) bool { return all[i].end > s.start })
	return i < len(all) && all[i].start < s.end
}

// widen adds a margin on both sides of each span, within a text of that length.
func (all spans) widen(margin, length int) spans {
	var wide spans
	for _, s := range all {
		wide = wide.add(span{max(s.start-margin, 0), min(s.end+margin, length)})
	}
	return wide
}
