package index

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"strings"
	"unicode/utf8"
)

// naming is how git is set to match names on disk with those in the index.
type naming struct {
	// IgnoresCase is core.ignoreCase, and Precomposes is core.precomposeUnicode.
	IgnoresCase bool `json:"ignores_case,omitempty"`
	Precomposes bool `json:"precomposes,omitempty"`
}

// gitSpellsAlike reports whether git is sure to print a path as it is on disk.
func (n naming) gitSpellsAlike(path string) bool {
	return !n.Precomposes || !strings.ContainsFunc(path, func(r rune) bool { return r >= utf8.RuneSelf })
}

// key is the same for all spellings that git may take for one folder.
func (n naming) key(folder string) string {
	switch {
	case !n.gitSpellsAlike(folder):
		return "/"
	case n.IgnoresCase:
		return strings.ToLower(folder)
	}
	return folder
}

// modeAt returns the mode of a path's entry, or zero if it has none.
func (x *Index) modeAt(path string) uint32 {
	for _, entries := range []*Entries{&x.Entries, &x.Overlooked} {
		if e, found := entries.Find(path); found {
			return e.Mode()
		}
	}
	return 0
}

// digestFolders digests the names and types of the entries right in each folder, by the folder's key.
// Every folder with an entry at any depth is there, and no digest is zero.
func (x *Index) digestFolders(names naming) map[string]uint64 {
	digests := map[string]uint64{}
	for i := 0; i < x.Entries.Len(); {
		folder, hash := folderOf(x.Entries.at(i).Path), fnv.New64a()
		for ; i < x.Entries.Len() && bytes.Equal(folderOf(x.Entries.at(i).Path), folder); i++ {
			e := x.Entries.at(i)
			hash.Write(e.Path[len(folder):])
			// Of the mode, these bytes are a zero and the type.
			hash.Write(e.fixed[4*modeField+1:][:2])
		}
		key := names.key(string(folder))
		digests[key] = (digests[key] + hash.Sum64()<<1) | 1
		for len(folder) > 0 {
			folder = folderOf(folder)
			digests[names.key(string(folder))] |= 1
		}
	}
	return digests
}

func folderOf(path []byte) []byte { return path[:max(0, bytes.LastIndexByte(path, '/'))] }

// digestOverlooked covers content too, since git reads an overlooked .gitignore from the index.
func (x *Index) digestOverlooked() uint64 {
	hash := fnv.New64a()
	for e := range x.Overlooked.All() {
		fmt.Fprintf(hash, "%s\x00%o %x", e.Path, e.Mode(), e.rawID())
	}
	return hash.Sum64()
}
