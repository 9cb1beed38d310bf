// Package blob reads files' contents, names them as git would, and stores them outside git's objects.
package blob

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid"
)

// Digest names a content by its blob id under SHA-1, whatever hash the repository uses.
func Digest(content []byte) git.ID { return objectid.Of[git.ID](content, "") }

// Read returns a file's bytes, or a link's target.
func Read(file string, mode git.Mode) ([]byte, error) {
	if mode == git.Symlink {
		target, err := os.Readlink(file)
		return []byte(target), err
	}
	return os.ReadFile(file)
}

// Content is a file with its bytes. The zero Content is no file.
type Content struct {
	Mode git.Mode
	Data []byte
	Perm fs.FileMode
}

// Equal reports whether two contents have one mode and the same bytes.
func (c Content) Equal(other Content) bool {
	return c.Mode == other.Mode && bytes.Equal(c.Data, other.Data)
}

// Dir is a private directory of contents, each named by its blob id. Nothing in it is trusted
// until it has been hashed again, so a write that a crash has cut short needs no care.
type Dir string

// File is where a name is kept.
func (d Dir) File(name git.ID) string { return filepath.Join(string(d), filepath.Base(string(name))) }

// Has reports whether there is anything under a name.
func (d Dir) Has(name git.ID) bool {
	_, err := os.Lstat(d.File(name))
	return name != "" && err == nil
}

// Get returns a content, if it is there and intact.
func (d Dir) Get(name git.ID) ([]byte, bool) {
	content, err := os.ReadFile(d.File(name))
	return content, err == nil && objectid.Of(content, name) == name
}

// Find is Get from the first of some directories that has the content.
func Find(name git.ID, dirs ...Dir) ([]byte, bool) {
	for _, dir := range dirs {
		if content, ok := dir.Get(name); ok {
			return content, true
		}
	}
	return nil, false
}

// Put stores a content, in place of whatever had its name.
func (d Dir) Put(name git.ID, content []byte) error {
	file := d.File(name)
	// Writing over a file would change its other links, and make ext4 wait for the disk.
	_ = os.Remove(file)
	err := d.Write(func() error { return os.WriteFile(file, content, 0o600) })
	if err != nil {
		_ = os.Remove(file)
	}
	return err
}

// Keep stores a content under its digest, unless it is there already. It returns how many bytes that took.
func (d Dir) Keep(name git.ID, content []byte) (added int64, err error) {
	if kept, err := os.ReadFile(d.File(name)); err == nil && bytes.Equal(kept, content) {
		return 0, nil
	}
	return int64(len(content)), d.Put(name, content)
}

// Names lists what is there.
func (d Dir) Names() map[git.ID]bool {
	names := map[git.ID]bool{}
	folder, err := os.Open(string(d))
	if err != nil {
		return names
	}
	defer folder.Close()
	listed, _ := folder.Readdirnames(0)
	for _, name := range listed {
		names[git.ID(name)] = true
	}
	return names
}

// Remove deletes a name.
func (d Dir) Remove(name git.ID) { _ = os.Remove(d.File(name)) }

// Write makes the directory only once a write has missed it, which spares most writes a system call.
func (d Dir) Write(write func() error) error {
	if err := write(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	return write()
}
