// Package folders tells whether any name has come or gone in a worktree, or any
// .gitignore has changed, at the cost of one lstat per folder.
package folders

import (
	"bytes"
	"crypto/sha256"
	"os"
	"slices"
	"strings"
)

const ignoreFile = ".gitignore"

// Closed is why git does not look into a folder.
type Closed int

// The reasons.
const (
	Skipped    Closed = iota + 1 // for as long as the index and the ignore rules stay as they are
	Repository                   // for as long as it is one
)

// Folder is a record of a folder, and of those under it.
type Folder struct {
	// Name need not be UTF-8.
	Name   []byte
	Closed Closed
	Stamp  Stamp
	// Names is a digest of the entries' names and types.
	Names   []byte
	Ignore  Stamp
	Folders []Folder
}

// Holds reports whether the record still describes the folder at path.
func (f Folder) Holds(path string, isRepository func(path string) bool) bool {
	switch {
	case f.Closed != 0:
		return f.Closed == Skipped || isRepository(path)
	case f.Ignore != Stamp{} && !f.Ignore.Holds(path+"/"+ignoreFile):
		return false
	case !f.Stamp.Holds(path):
		// Saving a file by way of a temporary one changes the stamp, but no name.
		if now, _, err := list(path); err != nil || !bytes.Equal(now.Names, f.Names) {
			return false
		}
	}
	for _, child := range f.Folders {
		if !child.Holds(path+"/"+string(child.Name), isRepository) {
			return false
		}
	}
	return true
}

// Record describes the folder at path as it has been since before the moment, or fails.
// An earlier record, which may be empty, spares it reading the folders that have kept their stamps.
func (m Moment) Record(path string, closed map[string]Closed, earlier Folder) (f Folder, err error) {
	if why := closed[path]; why != 0 {
		return Folder{Closed: why}, nil
	}
	var ignores bool
	if earlier.Stamp.Holds(path) {
		f, ignores = Folder{Names: earlier.Names, Folders: slices.Clone(earlier.Folders)}, earlier.Ignore != Stamp{}
	} else if f, ignores, err = list(path); err != nil {
		return f, err
	}
	// The stamp comes after the names, so that it vouches for them.
	if f.Stamp, err = m.Stamp(path); err == nil && ignores {
		f.Ignore, err = m.Stamp(path + "/" + ignoreFile)
	}
	if err != nil {
		return f, err
	}
	known := make(map[string]Folder, len(earlier.Folders))
	for _, child := range earlier.Folders {
		known[string(child.Name)] = child
	}
	for i, child := range f.Folders {
		if f.Folders[i], err = m.Record(path+"/"+string(child.Name), closed, known[string(child.Name)]); err != nil {
			return f, err
		}
		f.Folders[i].Name = child.Name
	}
	return f, nil
}

// list reads a folder's Names and the names of its Folders, and reports whether it has ignore rules.
func list(path string) (f Folder, ignores bool, err error) {
	entries, err := os.ReadDir(path)
	hash := sha256.New()
	for _, entry := range entries {
		hash.Write([]byte(entry.Type().String() + entry.Name() + "/"))
		if ignores = ignores || strings.EqualFold(entry.Name(), ignoreFile); entry.IsDir() {
			f.Folders = append(f.Folders, Folder{Name: []byte(entry.Name())})
		}
	}
	f.Names = hash.Sum(nil)[:16]
	return f, ignores, err
}
