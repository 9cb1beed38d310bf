package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/text/transform"

	"github.com/hermes-git/hermes-git/filters/scan/internal/lines"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// Added checks the lines that after has more often than before does, whatever
// their line ends. It reads before to its end and then after to its end, in
// bounded memory. before is nil for a new file. The findings are in line order,
// and at most 1000 for each rule, with as many again that are allowed.
func (s *Scanner) Added(src Source, before, after io.Reader) ([]Finding, error) {
	b := bufferPool.Get().(*buffers)
	var old lines.Multiset
	if before != nil {
		if err := b.readLines(before, old.Add, old.Add); err != nil {
			return nil, fmt.Errorf("read the old content: %w", err)
		}
	}
	found := report{scanner: s, src: src}
	decoded := window{report: &found, old: &old, scratch: &b.scratch, text: b.text[:0]}
	raw := window{report: &found, old: &old, scratch: &b.scratch, raw: true}
	if err := b.readLines(after, decoded.add, raw.add); err != nil {
		return nil, fmt.Errorf("read the new content: %w", err)
	}
	decoded.scan(len(decoded.text))
	raw.scan(len(raw.text))

	// After an error the buffers may hold half a line, so they are not put back.
	b.text = decoded.text
	bufferPool.Put(b)
	return found.finish(), nil
}

type buffers struct {
	input        *bufio.Reader
	decoded, raw lines.Splitter
	text         []byte
	scratch      search.Text
}

var bufferPool = sync.Pool{New: func() any { return &buffers{input: bufio.NewReaderSize(nil, 32<<10)} }}

// readLines passes on the decoded lines of content. If it claims to be UTF-16,
// its raw lines are passed on too: decoding turns any ASCII in it into nonsense.
func (b *buffers) readLines(content io.Reader, decoded, raw func([]byte)) error {
	b.decoded.Emit, b.raw.Emit = decoded, raw
	// The wrapper keeps bufio from adopting a reader that is buffered already.
	b.input.Reset(struct{ io.Reader }{content})
	start, err := b.input.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	decoding := transform.NewWriter(&b.decoded, decoder())
	var sink io.Writer = decoding
	if bytes.Equal(start, []byte{0xff, 0xfe}) || bytes.Equal(start, []byte{0xfe, 0xff}) {
		sink = io.MultiWriter(decoding, &b.raw)
	}
	if _, err := b.input.WriteTo(sink); err != nil {
		return err
	}
	if err := decoding.Close(); err != nil {
		return err
	}
	b.decoded.Flush()
	b.raw.Flush()
	b.input.Reset(nil)
	b.decoded.Emit, b.raw.Emit = nil, nil
	return nil
}
