// Package index answers `git status` from git's index file and a cache of the untracked files,
// mostly without a process. Whatever it cannot be sure of, it leaves to git.
package index

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// ErrUnusual means that the index is split, sparse, damaged or of a later version, or has unmerged or announced paths.
var ErrUnusual = errors.New("this index is left to git")

// The layout is that of gitformat-index(5).
const (
	headerSize = 12
	statSize   = 40
	// In version 4 each path can grow on the one before, so without a limit a small file could fill the memory.
	longestPath = 4096

	assumeValid  = 0x8000
	extended     = 0x4000
	stageMask    = 0x3000
	skipWorktree = 0x4000 // the only extended flag that is understood here
)

// Index is one version of an index file.
type Index struct {
	// Checksum is the file's own. It is empty if git was set to write none.
	Checksum []byte
	// Entries leave out the paths that git is set to overlook.
	Entries []Entry

	overlooked    []Entry
	mapped        []byte
	file          string
	info          fs.FileInfo
	hasAttributes bool
}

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
		x.mapped, x.Entries, x.overlooked = nil, nil, nil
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

func checksumIn(trailer []byte) []byte { return bytes.Clone(bytes.TrimLeft(trailer, "\x00")) }

// Current reports whether the file has been left alone since it was read.
func (x *Index) Current() bool {
	info, err := os.Stat(x.file)
	return err == nil && os.SameFile(info, x.info) && info.ModTime().Equal(x.info.ModTime()) && info.Size() == x.info.Size()
}

// Overlooked returns the entries that are marked assume-unchanged or skip-worktree.
func (x *Index) Overlooked() []Entry { return x.overlooked }

// Overlooks reports whether git is set to overlook any path.
func (x *Index) Overlooks() bool { return len(x.overlooked) > 0 }

func (x *Index) parse(data []byte, idSize int) error {
	if idSize == 0 || len(data) < headerSize+idSize || string(data[:7]) != "DIRC\x00\x00\x00" || data[7] < 2 || data[7] > 4 {
		return ErrUnusual
	}
	p := parser{rest: data[headerSize : len(data)-idSize], idSize: idSize, sharesPrefixes: data[7] == 4}
	count := int(binary.BigEndian.Uint32(data[8:]))
	x.Entries = make([]Entry, 0, min(count, len(data)/statSize))
	for range count {
		entry, overlooked, ok := p.next()
		if !ok {
			return ErrUnusual
		}
		x.hasAttributes = x.hasAttributes || bytes.HasSuffix(entry.Path, []byte(attributesFile))
		if overlooked {
			x.overlooked = append(x.overlooked, entry)
		} else {
			x.Entries = append(x.Entries, entry)
		}
	}
	// An extension whose name starts with a capital is optional. Any other changes what the entries mean.
	for rest := p.rest; len(rest) > 0; rest = rest[8+int(binary.BigEndian.Uint32(rest[4:])):] {
		if len(rest) < 8 || rest[0] < 'A' || rest[0] > 'Z' || int64(binary.BigEndian.Uint32(rest[4:])) > int64(len(rest)-8) {
			return ErrUnusual
		}
	}
	x.Checksum = checksumIn(data[len(data)-idSize:])
	return nil
}

type parser struct {
	rest           []byte
	idSize         int
	sharesPrefixes bool
	previous       []byte
}

func (p *parser) next() (entry Entry, overlooked, ok bool) {
	at := statSize + p.idSize
	if len(p.rest) < at+4 {
		return entry, false, false
	}
	entry.fixed = p.rest[:at]
	flags, moreFlags := binary.BigEndian.Uint16(p.rest[at:]), uint16(0)
	if at += 2; flags&extended != 0 {
		moreFlags, at = binary.BigEndian.Uint16(p.rest[at:]), at+2
	}
	// Version 4 starts a path with how many bytes to drop from the one before.
	dropped := 0
	for more := p.sharesPrefixes; more; at++ {
		if at >= len(p.rest) || dropped > len(p.previous) {
			return entry, false, false
		}
		dropped = dropped<<7 | int(p.rest[at]&0x7f)
		if more = p.rest[at]&0x80 != 0; more {
			dropped++
		}
	}
	length := bytes.IndexByte(p.rest[at:], 0)
	end := (at + length + 8) &^ 7
	if p.sharesPrefixes {
		end = at + length + 1
	}
	if length < 0 || dropped > len(p.previous) || end > len(p.rest) || flags&stageMask != 0 || moreFlags&^skipWorktree != 0 {
		return entry, false, false
	}
	entry.Path = p.rest[at : at+length]
	if p.sharesPrefixes {
		entry.Path = slices.Concat(p.previous[:len(p.previous)-dropped], entry.Path)
	}
	if len(entry.Path) == 0 || len(entry.Path) > longestPath {
		return entry, false, false
	}
	p.rest, p.previous = p.rest[end:], entry.Path
	return entry, flags&assumeValid != 0 || moreFlags != 0, true
}
