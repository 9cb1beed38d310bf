package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/text/transform"

	"github.com/hermes-git/hermes-git/filters/scan/internal/archive"
	"github.com/hermes-git/hermes-git/filters/scan/internal/lines"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
	"github.com/hermes-git/hermes-git/filters/scan/internal/sqlite"
)

// Result is what a change adds to one file.
type Result struct {
	// Findings are in line order for the file, or for each member of an archive.
	// There are at most 1000 for each rule, with as many again that are allowed.
	Findings []Finding
	// ConflictLine is where added lines begin a whole set of git's conflict markers, or 0.
	ConflictLine int
}

// Added returns the findings of Compare.
func (s *Scanner) Added(src Source, before, after io.Reader) ([]Finding, error) {
	result, err := s.Compare(src, before, after)
	return result.Findings, err
}

// Compare checks the lines that after has more often than before does, whatever
// their line ends. It reads before to its end and then after, in bounded memory.
// before is nil for a new file.
func (s *Scanner) Compare(src Source, before, after io.Reader) (Result, error) {
	c := comparison{buffers: bufferPool.Get().(*buffers), found: report{scanner: s, src: src}}
	if before != nil {
		if err := read(before, c.rememberArchive, c.rememberLines); err != nil {
			return Result{}, fmt.Errorf("read the old content: %w", err)
		}
	}
	if err := read(after, c.checkArchive, c.checkLines); err != nil {
		// The buffers may hold half a line, so they are not put back.
		return Result{}, fmt.Errorf("read the new content: %w", err)
	}
	bufferPool.Put(c.buffers)
	return Result{c.found.finish(), c.conflictLine}, nil
}

// comparison is the work on one file.
type comparison struct {
	*buffers
	old          lines.Multiset
	found        report
	conflictLine int
}

// read passes content whole to one of two functions, after a look at its start.
func read(content io.Reader, asArchive, asLines func(io.Reader) error) error {
	start, err := io.ReadAll(io.LimitReader(content, archive.SniffSize))
	switch content = io.MultiReader(bytes.NewReader(start), content); {
	case err != nil:
		return err
	case archive.Is(start):
		return asArchive(content)
	}
	return asLines(content)
}

func (c *comparison) rememberLines(content io.Reader) error {
	return c.readLines(content, c.old.Add, c.old.Add)
}

func (c *comparison) checkLines(content io.Reader) error {
	text := window{report: &c.found, old: &c.old, scratch: &c.scratch, text: c.text[:0]}
	second := window{report: &c.found, old: &c.old, scratch: &c.scratch, second: true}
	if err := c.readLines(content, text.add, second.add); err != nil {
		return err
	}
	text.scan(len(text.text))
	second.scan(len(second.text))
	c.text = text.text
	if !text.binary {
		c.conflictLine = text.markers.found
	}
	return nil
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte{0xff, 0xfe}) || bytes.HasPrefix(start, []byte{0xfe, 0xff})
}

type buffers struct {
	input           *bufio.Reader
	decoded, second lines.Splitter
	text            []byte
	scratch         search.Text
}

var bufferPool = sync.Pool{New: func() any { return &buffers{input: bufio.NewReaderSize(nil, 32<<10)} }}

// readLines passes on the decoded lines of content. Two kinds of file get a second reading:
// a database by its rows, and UTF-16 undecoded, since decoding turns any ASCII in it into nonsense.
func (b *buffers) readLines(content io.Reader, decoded, second func([]byte)) error {
	b.decoded.Emit, b.second.Emit = decoded, second
	// The wrapper keeps bufio from adopting a reader that is buffered already.
	b.input.Reset(struct{ io.Reader }{content})
	start, err := b.input.Peek(sqlite.HeaderSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	decoding := transform.NewWriter(&b.decoded, decoder())
	var sink io.Writer = decoding
	if rows := sqlite.NewRows(start, second); rows != nil {
		sink = io.MultiWriter(decoding, rows)
	} else if isUTF16(start) {
		sink = io.MultiWriter(decoding, &b.second)
	}
	if _, err := b.input.WriteTo(sink); err != nil {
		return err
	}
	if err := decoding.Close(); err != nil {
		return err
	}
	b.decoded.Flush()
	b.second.Flush()
	b.input.Reset(nil)
	b.decoded.Emit, b.second.Emit = nil, nil
	return nil
}
