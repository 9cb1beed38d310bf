package index

import (
	"bytes"
	"crypto/sha256"
	"os"
	"slices"
	"strings"
)

const ignoreFile = ".gitignore"

// closedBy is why git does not look into a folder.
type closedBy int

// The reasons.
const (
	skipped          closedBy = iota + 1 // for as long as the index and the ignore rules stay as they are
	nestedRepository                     // for as long as it is one
)

// folderRecord describes a folder and those under it. It tells whether any name has come or gone,
// or any .gitignore has changed, at the cost of one lstat for each folder.
type folderRecord struct {
	// Name need not be UTF-8.
	Name   []byte
	Closed closedBy
	Stamp  fileStamp
	// Names is a digest of the entries' names and types.
	Names   []byte
	Ignore  fileStamp
	Folders []folderRecord
}

// stillTrue reports whether the record still describes the folder at path.
func (f folderRecord) stillTrue(path string, isRepository func(path string) bool) bool {
	switch {
	case f.Closed != 0:
		return f.Closed == skipped || isRepository(path)
	case f.Ignore != fileStamp{} && !f.Ignore.stillTrue(path+"/"+ignoreFile):
		return false
	case !f.Stamp.stillTrue(path):
		// Saving a file by way of a temporary one changes the stamp, but no name.
		if now, _, err := listFolder(path); err != nil || !bytes.Equal(now.Names, f.Names) {
			return false
		}
	}
	for _, child := range f.Folders {
		if !child.stillTrue(path+"/"+string(child.Name), isRepository) {
			return false
		}
	}
	return true
}

// record describes the folder at path as it has been since before the moment, or fails.
// An earlier record, which may be empty, spares it reading the folders that have kept their stamps.
func (m moment) record(path string, closed map[string]closedBy, earlier folderRecord) (f folderRecord, err error) {
	if why := closed[path]; why != 0 {
		return folderRecord{Closed: why}, nil
	}
	var ignores bool
	if earlier.Stamp.stillTrue(path) {
		f, ignores = folderRecord{Names: earlier.Names, Folders: slices.Clone(earlier.Folders)}, earlier.Ignore != fileStamp{}
	} else if f, ignores, err = listFolder(path); err != nil {
		return f, err
	}
	// The stamp comes after the names, so that it vouches for them.
	if f.Stamp, err = m.stamp(path); err == nil && ignores {
		f.Ignore, err = m.stamp(path + "/" + ignoreFile)
	}
	if err != nil {
		return f, err
	}
	known := make(map[string]folderRecord, len(earlier.Folders))
	for _, child := range earlier.Folders {
		known[string(child.Name)] = child
	}
	for i, child := range f.Folders {
		if f.Folders[i], err = m.record(path+"/"+string(child.Name), closed, known[string(child.Name)]); err != nil {
			return f, err
		}
		f.Folders[i].Name = child.Name
	}
	return f, nil
}

// listFolder reads a folder's Names and the names of its Folders, and reports whether it has ignore rules.
func listFolder(path string) (f folderRecord, ignores bool, err error) {
	entries, err := os.ReadDir(path)
	hash := sha256.New()
	for _, entry := range entries {
		hash.Write([]byte(entry.Type().String() + entry.Name() + "/"))
		if ignores = ignores || strings.EqualFold(entry.Name(), ignoreFile); entry.IsDir() {
			f.Folders = append(f.Folders, folderRecord{Name: []byte(entry.Name())})
		}
	}
	f.Names = hash.Sum(nil)[:16]
	return f, ignores, err
}
