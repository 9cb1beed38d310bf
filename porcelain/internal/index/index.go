// Package index answers `git status` from git's index file and a cache of the untracked files,
// mostly without a process. Whatever it cannot be sure of, it leaves to git.
package index

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// ErrUnusual means that the index is split, sparse, damaged or of a later version, or has unmerged or announced paths.
var ErrUnusual = errors.New("this index is left to git")

// Index is one version of an index file.
type Index struct {
	// Checksum is the file's own. It is empty if git was set to write none.
	Checksum []byte
	// Overlooked has the paths that are marked assume-unchanged or skip-worktree, and Entries all the others.
	Entries, Overlooked Entries

	mapped        []byte
	file          string
	info          fs.FileInfo
	hasAttributes bool
}

// Read reads an index whose object ids have idSize bytes, and fails if that is not known.
// It maps the file, as git does, so the caller must Close it.
func Read(file string, idSize int) (*Index, error) {
	opened, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	x := &Index{file: file}
	if x.info, err = opened.Stat(); err != nil {
		return nil, err
	}
	if x.mapped, err = unix.Mmap(int(opened.Fd()), 0, int(x.info.Size()), unix.PROT_READ, unix.MAP_PRIVATE); err != nil {
		return nil, err
	}
	if err := x.parse(x.mapped, idSize); err != nil {
		x.Close()
		return nil, err
	}
	return x, nil
}

// Close ends the life of every Entry. Current and Checksum still serve.
func (x *Index) Close() {
	if x != nil {
		_ = unix.Munmap(x.mapped)
		x.mapped, x.Entries, x.Overlooked = nil, Entries{}, Entries{}
	}
}

// ChecksumOf is the Checksum of an index file, of which it reads only the end. It is empty for a file that cannot be read.
func ChecksumOf(file string, idSize int) []byte {
	opened, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer opened.Close()
	if _, err := opened.Seek(-int64(idSize), io.SeekEnd); err != nil {
		return nil
	}
	trailer, _ := io.ReadAll(opened)
	return checksumIn(trailer)
}

// Current reports whether the file has been left alone since it was read.
func (x *Index) Current() bool {
	info, err := os.Stat(x.file)
	return err == nil && os.SameFile(info, x.info) && info.ModTime().Equal(x.info.ModTime()) && info.Size() == x.info.Size()
}

// Overlooks reports whether git is set to overlook any path.
func (x *Index) Overlooks() bool { return x.Overlooked.Len() > 0 }
