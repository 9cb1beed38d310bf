// Package archive unpacks zip, tar, gzip, bzip2 and xz files in memory, within limits.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/ulikunitz/xz"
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

// UnreadError says why an archive cannot be read whole, as in "unpacks to over 128 MB".
type UnreadError string

func (e UnreadError) Error() string { return "the archive " + string(e) }

var (
	errPacked   = UnreadError(fmt.Sprintf("has over %d MB", maxPacked>>20))
	errUnpacked = UnreadError(fmt.Sprintf("unpacks to over %d MB", maxUnpacked>>20))
	errMembers  = UnreadError(fmt.Sprintf("has over %d members", maxMembers))
	errLayers   = UnreadError(fmt.Sprintf("is packed in over %d layers", maxLayers))
	errLocked   = UnreadError("has a member that needs a password")
	errDamaged  = UnreadError("is damaged, or packed in a way that is not known")
)

// Archive is a packed file that is within the limits.
type Archive struct{ packed []byte }

// Read takes in an archive, and unpacks it once to measure it. So one that is
// past a limit, or cannot be unpacked, gives an UnreadError before any time is spent on its content.
func Read(content io.Reader) (*Archive, error) {
	packed, err := readUpTo(content, maxPacked)
	if err != nil {
		return nil, err
	}
	a := &Archive{packed}
	return a, a.Walk(func(string) {}, func(_ string, content io.Reader) error {
		_, _ = io.Copy(io.Discard, content) // The walk knows what has failed.
		return nil
	})
}

// Packed returns the archive's own bytes.
func (a *Archive) Packed() io.Reader { return bytes.NewReader(a.packed) }

// Walk calls named for each member, and read for the content of each that is no
// archive itself. A name leads through the archives around it: "lib/a.jar/b.txt".
// The content of a lone compressed file has no name. A gzip or tar file that is cut off is read as far as it goes.
func (a *Archive) Walk(named func(name string), read func(name string, content io.Reader) error) error {
	w := &walker{named: named, read: read, held: len(a.packed)}
	if formatOf(a.packed) == zipFile {
		w.walkZip("", a.packed, 1)
	} else {
		w.walk("", a.Packed(), 0)
	}
	return w.err
}

type walker struct {
	named    func(string)
	read     func(string, io.Reader) error
	held     int
	unpacked [maxLayers + 1]int64
	members  int
	// err is why the archive cannot be read. It ends every read.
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
		w.fail(w.read(name, input))
	case tarFile:
		w.walkTar(name, input, layers+1)
	case gzipFile:
		if unpacked, err := gzip.NewReader(input); err == nil {
			if unpacked.Name != "" {
				w.named(path.Join(name, unpacked.Name))
			}
			w.walk(name, untilDamage{unpacked}, layers+1)
		}
	case bzip2File:
		w.walk(name, whole{w, bzip2.NewReader(input)}, layers+1)
	case xzFile:
		if unpacked, err := xz.NewReader(input); err != nil {
			w.fail(errDamaged)
		} else {
			w.walk(name, whole{w, unpacked}, layers+1)
		}
	case zipFile:
		packed, err := readUpTo(input, maxPacked-w.held)
		if err != nil {
			w.err = err
			return
		}
		w.held += len(packed)
		w.walkZip(name, packed, layers+1)
		w.held -= len(packed)
	default:
		w.fail(UnreadError("uses " + string(kind) + ", which is not unpacked"))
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

func (w *walker) walkZip(name string, packed []byte, layers int) {
	// The reader keeps every entry of the directory, so they are counted first.
	if bytes.Count(packed, []byte("PK\x01\x02")) > maxMembers {
		w.err = errMembers
		return
	}
	members, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		w.fail(errDamaged)
		return
	}
	const bzip2Method, encryptedFlag = 12, 1
	members.RegisterDecompressor(bzip2Method, func(packed io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(packed)) })
	for _, file := range members.File {
		if w.count(); w.err != nil || strings.HasSuffix(file.Name, "/") {
			continue
		}
		memberName := path.Join(name, strings.ReplaceAll(file.Name, `\`, "/"))
		if file.Flags&encryptedFlag != 0 {
			w.fail(errLocked)
			return
		}
		content, err := file.Open()
		if err != nil {
			w.fail(errDamaged)
			return
		}
		w.member(memberName, whole{w, content}, layers)
		_ = content.Close()
	}
}

// fail keeps the first cause, since a passed limit looks like damage to the readers above it.
func (w *walker) fail(err error) { w.err = cmp.Or(w.err, err) }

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
