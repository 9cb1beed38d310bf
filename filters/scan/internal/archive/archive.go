// Package archive unpacks zip, tar and gzip files in memory, within limits.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

const (
	// maxPacked covers an archive with the zip files in it that are open at once, since those are read from their end.
	maxPacked = 64 << 20
	// maxUnpacked covers all the files of one layer.
	maxUnpacked = 128 << 20
	maxMembers  = 50_000
	// maxLayers lets a compressed tar file hold a compressed tar file that holds a zip file.
	maxLayers = 5

	// SniffSize is how much of a file Is needs to see.
	SniffSize = 512
)

// LimitError says which limit an archive is past, as in "unpacks to over 128 MB".
type LimitError string

func (e LimitError) Error() string { return "the archive " + string(e) }

var (
	errPacked   = LimitError(fmt.Sprintf("has over %d MB", maxPacked>>20))
	errUnpacked = LimitError(fmt.Sprintf("unpacks to over %d MB", maxUnpacked>>20))
	errMembers  = LimitError(fmt.Sprintf("has over %d members", maxMembers))
	errLayers   = LimitError(fmt.Sprintf("is packed in over %d layers", maxLayers))
)

type format int

const (
	plain format = iota
	zipFile
	tarFile
	gzipFile
)

func formatOf(start []byte) format {
	has := func(at int, magic string) bool { return len(start) > at && bytes.HasPrefix(start[at:], []byte(magic)) }
	switch {
	case has(257, "ustar\x00"), has(257, "ustar  \x00"):
		return tarFile
	case has(0, "PK\x03\x04"):
		return zipFile
	case has(0, "\x1f\x8b\x08"):
		return gzipFile
	}
	return plain
}

// Is reports whether a file that starts with these bytes is an archive.
func Is(start []byte) bool { return formatOf(start) != plain }

// Archive is a packed file that is within the limits.
type Archive struct{ packed *chunks }

// Read takes in an archive, and unpacks it once to measure it. So one that is
// past a limit gives a LimitError before any time is spent on its content.
func Read(content io.Reader) (*Archive, error) {
	packed, err := readChunks(content, maxPacked)
	if err != nil {
		return nil, err
	}
	a := &Archive{packed}
	return a, a.Walk(func(string) {}, func(_ string, content io.Reader) { _, _ = io.Copy(io.Discard, content) })
}

// Packed returns the archive's own bytes.
func (a *Archive) Packed() io.Reader { return io.NewSectionReader(a.packed, 0, a.packed.size) }

// Walk calls named for each member, and read for the content of each that is no
// archive itself. A name leads through the archives around it: "lib/a.jar/b.txt".
// The content of a lone compressed file has no name. A damaged or encrypted member is read as far as it goes.
func (a *Archive) Walk(named func(name string), read func(name string, content io.Reader)) error {
	w := &walker{named: named, read: read, held: a.packed.size}
	start := make([]byte, SniffSize)
	if n, _ := a.packed.ReadAt(start, 0); formatOf(start[:n]) == zipFile {
		w.walkZip("", a.packed, 1)
	} else {
		w.walk("", a.Packed(), 0)
	}
	return w.err
}

type walker struct {
	named    func(string)
	read     func(string, io.Reader)
	held     int64
	unpacked [maxLayers + 1]int64
	members  int
	// err is the limit that was passed. It ends every read.
	err error
}

func (w *walker) walk(name string, content io.Reader, layers int) {
	input := bufio.NewReader(metered{w, &w.unpacked[layers], content})
	start, _ := input.Peek(SniffSize)
	kind := formatOf(start)
	if kind != plain && layers == maxLayers {
		w.err = errLayers
	}
	if w.err != nil {
		return
	}
	switch kind {
	case plain:
		w.read(name, input)
	case tarFile:
		w.walkTar(name, input, layers+1)
	case gzipFile:
		if unpacked, err := gzip.NewReader(input); err == nil {
			if unpacked.Name != "" {
				w.named(path.Join(name, unpacked.Name))
			}
			w.walk(name, untilDamage{unpacked}, layers+1)
		}
	case zipFile:
		packed, err := readChunks(input, maxPacked-w.held)
		if err != nil {
			w.err = err
			return
		}
		w.held += packed.size
		w.walkZip(name, packed, layers+1)
		w.held -= packed.size
	}
}

func (w *walker) walkTar(name string, content io.Reader, layers int) {
	members := tar.NewReader(content)
	for w.err == nil {
		header, err := members.Next()
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return
		}
		if w.count(); header.Typeflag != tar.TypeDir {
			w.member(path.Join(name, header.Name), members, layers)
		}
	}
}

func (w *walker) walkZip(name string, packed *chunks, layers int) {
	// The reader keeps every entry of the directory, so they are counted first.
	if packed.count("PK\x01\x02") > maxMembers {
		w.err = errMembers
		return
	}
	members, err := zip.NewReader(packed, packed.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return
	}
	for _, file := range members.File {
		if w.count(); w.err != nil || strings.HasSuffix(file.Name, "/") {
			continue
		}
		memberName := path.Join(name, strings.ReplaceAll(file.Name, `\`, "/"))
		content, err := file.Open()
		if err != nil {
			w.named(memberName)
			continue
		}
		w.member(memberName, content, layers)
		_ = content.Close()
	}
}

func (w *walker) count() {
	if w.members++; w.members > maxMembers {
		w.err = errMembers
	}
}

func (w *walker) member(name string, content io.Reader, layers int) {
	if w.err == nil {
		w.named(name)
		w.walk(name, untilDamage{content}, layers)
	}
}
