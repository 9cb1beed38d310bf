// Package blob computes git's object ids without starting git.
package blob

import (
	"fmt"
	"hash"
	"io"
)

// ID is that of a blob with the next size bytes of content, under a new hash.
func ID(h hash.Hash, content io.Reader, size int64) ([]byte, error) {
	fmt.Fprintf(h, "blob %d\x00", size)
	if _, err := io.CopyN(h, content, size); err != nil {
		return nil, err
	}
	return h.Sum(nil), nil
}
