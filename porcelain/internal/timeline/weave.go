package timeline

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// splice replaces the lines of a text from start up to end.
type splice struct {
	start, end int
	with       []byte
}

// clashesWith is false for splices that only touch, and for two that only delete.
func (s splice) clashesWith(other splice) bool {
	bothInsertHere := s.start == s.end && other.start == other.end && s.start == other.start
	shareLines := max(s.start, other.start) < min(s.end, other.end)
	return bothInsertHere || shareLines && len(s.with)+len(other.with) > 0
}

func splicesOf(before, after []byte) (splices []splice) {
	at, changing := 0, false
	for line := range bytes.Lines(Hunks(before, after)) {
		isChange := line[0] == '+' || line[0] == '-'
		if isChange && !changing {
			splices = append(splices, splice{start: at, end: at})
		}
		switch last := len(splices) - 1; line[0] {
		case '@':
			_, _ = fmt.Sscanf(string(line), "@@ -%d", &at)
			at = max(at-1, 0)
		case '+':
			splices[last].with = append(splices[last].with, line[1:]...)
		case '-':
			at++
			splices[last].end = at
		default:
			at++
		}
		changing = isChange
	}
	return splices
}

// weave merges two changes of a text that git would refuse only for being next to each other.
func weave(onto, from, to []byte) (merged []byte, ok bool) {
	for _, text := range [][]byte{onto, from, to} {
		if IsBinary(text) || len(text) > 0 && text[len(text)-1] != '\n' {
			return nil, false
		}
	}
	ours, theirs := splicesOf(from, onto), splicesOf(from, to)
	if slices.ContainsFunc(ours, func(s splice) bool { return slices.ContainsFunc(theirs, s.clashesWith) }) {
		return nil, false
	}
	all, lines, at := slices.Concat(ours, theirs), slices.Collect(bytes.Lines(from)), 0
	slices.SortFunc(all, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	for _, s := range all {
		merged = append(merged, bytes.Join(lines[at:max(at, s.start)], nil)...)
		merged, at = append(merged, s.with...), max(at, s.end)
	}
	return append(merged, bytes.Join(lines[at:], nil)...), true
}
