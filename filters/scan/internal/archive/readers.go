package archive

import (
	"bytes"
	"errors"
	"io"
)

// metered counts what is unpacked, and fails once any limit is passed.
type metered struct {
	walker  *walker
	total   *int64
	content io.Reader
}

func (m metered) Read(p []byte) (int, error) {
	if *m.total > maxUnpacked && m.walker.err == nil {
		m.walker.err = errUnpacked
	}
	if m.walker.err != nil {
		return 0, m.walker.err
	}
	n, err := m.content.Read(p)
	*m.total += int64(n)
	return n, err
}

// untilDamage ends at the first error. An archive is in memory, so none of them is the disk's.
type untilDamage struct{ content io.Reader }

func (u untilDamage) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if err != nil {
		err = io.EOF
	}
	return n, err
}

// whole is for formats that are unpacked in blocks, where an error may leave much unread that another program would recover.
type whole struct {
	walker  *walker
	content io.Reader
}

func (w whole) Read(p []byte) (int, error) {
	n, err := w.content.Read(p)
	if err != nil && err != io.EOF {
		w.walker.fail(errDamaged)
	}
	return n, err
}

const chunkSize = 64 << 10

// chunks holds a file of unknown size without the copies that a growing slice leaves behind.
type chunks struct {
	parts [][]byte
	size  int64
}

func readChunks(content io.Reader, limit int64) (*chunks, error) {
	c := &chunks{}
	for {
		part := make([]byte, chunkSize)
		n, err := fill(part, content)
		c.parts, c.size = append(c.parts, part[:n]), c.size+int64(n)
		switch {
		case c.size > limit:
			return nil, errPacked
		case errors.Is(err, io.EOF):
			return c, nil
		case err != nil:
			return nil, err
		}
	}
}

// fill differs from io.ReadFull in that content which was cut off stays an error of its own.
func fill(part []byte, content io.Reader) (n int, err error) {
	for n < len(part) && err == nil {
		var more int
		more, err = content.Read(part[n:])
		n += more
	}
	return n, err
}

func (c *chunks) ReadAt(p []byte, at int64) (n int, err error) {
	for n < len(p) {
		if at < 0 || at >= c.size {
			return n, io.EOF
		}
		copied := copy(p[n:], c.parts[at/chunkSize][at%chunkSize:])
		n, at = n+copied, at+int64(copied)
	}
	return n, nil
}

// count may miss one occurrence in each chunk.
func (c *chunks) count(text string) (n int) {
	for _, part := range c.parts {
		n += bytes.Count(part, []byte(text))
	}
	return n
}
