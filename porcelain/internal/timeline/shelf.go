package timeline

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
)

// Shelf is a private directory of contents, each named by its blob id. Nothing on it is trusted
// until it has been hashed again, so a write that a crash has cut short needs no care.
type Shelf string

// Digest is the name of a content, as a ledger.Image has it.
func Digest(content []byte) git.ID {
	id, _ := blob.ID(sha1.New(), bytes.NewReader(content), int64(len(content)))
	return git.ID(hex.EncodeToString(id))
}

// isNamed also knows the ids of a SHA-256 repository, by which its staged contents go.
func isNamed(name git.ID, content []byte) bool {
	if len(name) != 2*sha256.Size {
		return Digest(content) == name
	}
	id, _ := blob.ID(sha256.New(), bytes.NewReader(content), int64(len(content)))
	return git.ID(hex.EncodeToString(id)) == name
}

// File is where the shelf keeps a name.
func (s Shelf) File(name git.ID) string { return filepath.Join(string(s), filepath.Base(string(name))) }

// Has reports whether there is anything under a name.
func (s Shelf) Has(name git.ID) bool {
	_, err := os.Lstat(s.File(name))
	return name != "" && err == nil
}

// Get returns a content, if it is there and intact.
func (s Shelf) Get(name git.ID) ([]byte, bool) {
	content, err := os.ReadFile(s.File(name))
	return content, err == nil && isNamed(name, content)
}

// Put stores a content, in place of whatever had its name.
func (s Shelf) Put(name git.ID, content []byte) error {
	file := s.File(name)
	// Writing over a file would change its other links, and make ext4 wait for the disk.
	_ = os.Remove(file)
	err := inFolder(string(s), func() error { return os.WriteFile(file, content, 0o600) })
	if err != nil {
		_ = os.Remove(file)
	}
	return err
}

// Keep stores a content under its digest, unless it is there already. It returns how many bytes that took.
func (s Shelf) Keep(name git.ID, content []byte) (added int64, err error) {
	if _, intact := s.Get(name); intact {
		return 0, nil
	}
	return int64(len(content)), s.Put(name, content)
}

// Names lists what is on the shelf.
func (s Shelf) Names() map[git.ID]bool {
	names := map[git.ID]bool{}
	for _, name := range namesIn(string(s)) {
		names[git.ID(name)] = true
	}
	return names
}

// Remove takes a name off the shelf.
func (s Shelf) Remove(name git.ID) { _ = os.Remove(s.File(name)) }

// inFolder makes a folder only once a write has missed it, which spares most writes a system call.
func inFolder(dir string, write func() error) error {
	if err := write(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return write()
}

func namesIn(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}
