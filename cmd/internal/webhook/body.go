package webhook

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
)

const (
	maxBodyBytes = 64 << 20

	// A signature is known to be good only when the whole body has been read. Until
	// then a large one waits in a file without a name, and all such files share a budget.
	maxBytesInMemory = 32 << 10
	maxBytesInFiles  = 8 * maxBodyBytes
)

var errTooManyBodies = errors.New("too many large bodies are being received")

// A body collects a request's payload.
type body struct {
	dir     string
	inFiles *atomic.Int64 // the bytes in all bodies' files

	head     []byte
	tail     *os.File
	tailSize int64
	err      error // a fault on our side
}

func (b *body) Write(p []byte) (int, error) {
	if b.tail == nil && len(b.head)+len(p) <= maxBytesInMemory {
		b.head = append(b.head, p...)
		return len(p), nil
	}
	b.err = b.spill(p)
	if b.err != nil {
		return 0, b.err
	}
	return len(p), nil
}

func (b *body) spill(p []byte) (err error) {
	b.tailSize += int64(len(p))
	if b.inFiles.Add(int64(len(p))) > maxBytesInFiles {
		return errTooManyBodies
	}
	if b.tail == nil {
		b.tail, err = os.CreateTemp(b.dir, "body")
		if err != nil {
			return err
		}
		if err := os.Remove(b.tail.Name()); err != nil {
			return err
		}
	}
	_, err = b.tail.Write(p)
	return err
}

func (b *body) large() bool { return b.tail != nil }

func (b *body) bytes() ([]byte, error) {
	if !b.large() {
		return b.head, nil
	}
	all := make([]byte, int64(len(b.head))+b.tailSize)
	_, err := io.ReadFull(io.NewSectionReader(b.tail, 0, b.tailSize), all[copy(all, b.head):])
	return all, err
}

func (b *body) discard() {
	b.inFiles.Add(-b.tailSize)
	if b.tail != nil {
		_ = b.tail.Close()
	}
}
