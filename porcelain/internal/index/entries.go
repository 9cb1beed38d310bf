package index

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"iter"
	"sort"
)

// Entry is one path of an Index.
type Entry struct {
	Path []byte
	// fixed is the stat data and the object id.
	fixed []byte
}

// The fields of an entry's stat data.
const (
	ctimeField = iota
	ctimeNanosField
	mtimeField
	mtimeNanosField
	_
	inodeField
	modeField
	_
	_
	sizeField
)

func (e Entry) field(n int) uint32 { return binary.BigEndian.Uint32(e.fixed[4*n:]) }

// Mode is the entry's, as git records it.
func (e Entry) Mode() uint32 { return e.field(modeField) }

// ID is the entry's object id, as git prints it.
func (e Entry) ID() string { return hex.EncodeToString(e.rawID()) }

func (e Entry) rawID() []byte { return e.fixed[statSize:] }

// Entries is a list in order of path. It holds offsets, since a slice of Entry takes three times as long to make.
type Entries struct {
	places []place
	// data has the fixed parts, of fixedSize bytes each. In most versions it is paths too.
	data, paths []byte
	fixedSize   uint32
}

type place struct{ fixed, path, pathEnd uint32 }

// Len is the number of entries.
func (l *Entries) Len() int { return len(l.places) }

func (l *Entries) at(i int) Entry {
	p := l.places[i]
	return Entry{l.paths[p.path:p.pathEnd], l.data[p.fixed : p.fixed+l.fixedSize]}
}

// All yields the entries in order.
func (l *Entries) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range l.places {
			if !yield(l.at(i)) {
				return
			}
		}
	}
}

// Find returns a path's entry.
func (l *Entries) Find(path string) (Entry, bool) {
	wanted := []byte(path)
	if i, found := sort.Find(l.Len(), func(i int) int { return bytes.Compare(wanted, l.at(i).Path) }); found {
		return l.at(i), true
	}
	return Entry{}, false
}
