// Package lines cuts streams into lines and remembers them, in bounded memory.
package lines

import (
	"bytes"
	"hash/maphash"
)

// MaxLength is the size of the pieces that a longer line is cut into.
const MaxLength = 64 << 10

// Splitter is a writer that passes each line, with its line end, to Emit. The
// line is valid only during the call.
type Splitter struct {
	Emit    func(line []byte)
	partial []byte
}

// Write never fails.
func (s *Splitter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		line := rest[:min(len(rest), MaxLength-len(s.partial))]
		end := bytes.IndexByte(line, '\n')
		if end >= 0 {
			line = line[:end+1]
		}
		rest = rest[len(line):]
		if end >= 0 && len(s.partial) == 0 {
			s.Emit(line)
			continue
		}
		s.partial = append(s.partial, line...)
		if end >= 0 || len(s.partial) == MaxLength {
			s.Flush()
		}
	}
	return len(p), nil
}

// Flush emits a last line that has no line end.
func (s *Splitter) Flush() {
	if len(s.partial) > 0 {
		s.Emit(s.partial)
		s.partial = s.partial[:0]
	}
}

// maxDistinct keeps a Multiset near 40 MB.
const maxDistinct = 1_500_000

// Multiset counts lines, whatever their line ends. When it is full it ignores
// lines that it has not seen, so it can forget a line but not invent one. The
// zero value is empty.
type Multiset struct {
	// The seed is random so that nobody can prepare a collision.
	seed   maphash.Seed
	counts map[uint64]int
}

// Add puts in one copy of line.
func (m *Multiset) Add(line []byte) {
	if m.counts == nil {
		m.seed, m.counts = maphash.MakeSeed(), map[uint64]int{}
	}
	if key := m.key(line); len(m.counts) < maxDistinct || m.counts[key] > 0 {
		m.counts[key]++
	}
}

// Take removes one copy of line, and reports whether there was one.
func (m *Multiset) Take(line []byte) bool {
	if m.counts == nil {
		return false
	}
	key := m.key(line)
	count := m.counts[key]
	if count > 0 {
		m.counts[key] = count - 1
	}
	return count > 0
}

func (m *Multiset) key(line []byte) uint64 {
	line = bytes.TrimSuffix(line, []byte("\n"))
	return maphash.Bytes(m.seed, bytes.TrimSuffix(line, []byte("\r")))
}
