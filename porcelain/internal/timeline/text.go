package timeline

import (
	"bytes"
	"hash/fnv"

	"github.com/rogpeppe/go-internal/diff"
)

// As in git, a file is binary if it has a NUL this early.
const binaryProbe = 8000

// IsBinary reports whether a content has no lines to show.
func IsBinary(content []byte) bool {
	return bytes.IndexByte(content[:min(len(content), binaryProbe)], 0) >= 0
}

// Hunks returns the unified difference of two texts, without its header.
func Hunks(before, after []byte) []byte {
	text := diff.Diff("a", before, "b", after)
	if i := bytes.Index(text, []byte("\n@@")); i >= 0 {
		return text[i+1:]
	}
	return nil
}

// CountLines returns how many lines a change adds and removes. A binary file has none.
func CountLines(before, after []byte) (added, removed int) {
	if IsBinary(before) || IsBinary(after) {
		return 0, 0
	}
	hunks := Hunks(before, after)
	return bytes.Count(hunks, []byte("\n+")), bytes.Count(hunks, []byte("\n-"))
}

// LineHash stands for a line, whatever its spacing, so that a formatter destroys nothing.
type LineHash uint64

// Lines counts how often each line occurs.
type Lines map[LineHash]int

// Gained returns the lines that after has more often than before. Blank ones do not count, and a binary file is one line.
func Gained(before, after []byte) Lines {
	lines := Lines{}
	if IsBinary(before) || IsBinary(after) {
		if len(after) > 0 && !bytes.Equal(before, after) {
			lines[hashOf(after)] = 1
		}
		return lines
	}
	before, after = withoutCommonEnds(before, after)
	for line := range bytes.Lines(after) {
		if len(bytes.TrimSpace(line)) > 0 {
			lines[hashOf(line)]++
		}
	}
	for line := range bytes.Lines(before) {
		lines.Take(hashOf(line), 1)
	}
	return lines
}

// Take removes up to n occurrences of a line.
func (l Lines) Take(line LineHash, n int) {
	if l[line] > n {
		l[line] -= n
	} else {
		delete(l, line)
	}
}

func hashOf(line []byte) LineHash {
	h := fnv.New64a()
	for word := range bytes.FieldsSeq(line) {
		h.Write(word)
	}
	return LineHash(h.Sum64())
}

// withoutCommonEnds drops the lines that both texts start and end with, so that a small edit to a large file is cheap.
func withoutCommonEnds(a, b []byte) ([]byte, []byte) {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	start := bytes.LastIndexByte(a[:same], '\n') + 1
	a, b, same = a[start:], b[start:], 0
	for same < min(len(a), len(b)) && a[len(a)-1-same] == b[len(b)-1-same] {
		same++
	}
	_, tail, _ := bytes.Cut(a[len(a)-same:], []byte("\n"))
	return a[:len(a)-len(tail)], b[:len(b)-len(tail)]
}
