package index

import (
	"bytes"

	"golang.org/x/sys/unix"
)

// cursor keeps the folders above the last path open. That spares the kernel
// most of each lookup, and follows no symlink that has taken a folder's place.
type cursor struct {
	open []openFolder
}

type openFolder struct {
	// path ends in a slash, except at the top.
	path       []byte
	descriptor int
	err        error
}

func newCursor(top string) *cursor {
	descriptor, err := unix.Open(top, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return &cursor{open: []openFolder{{nil, descriptor, err}}}
}

func (c *cursor) lstat(path []byte, stat *unix.Stat_t) error {
	for {
		folder := c.open[len(c.open)-1]
		rest, inside := bytes.CutPrefix(path, folder.path)
		name, _, deeper := bytes.Cut(rest, []byte("/"))
		switch {
		case !inside:
			c.pop()
		case folder.err != nil:
			return folder.err
		case !deeper:
			return lstatAt(folder.descriptor, name, stat)
		default:
			descriptor, err := unix.Openat(folder.descriptor, string(name), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
			c.open = append(c.open, openFolder{path[:len(folder.path)+len(name)+1], descriptor, err})
		}
	}
}

func (c *cursor) pop() {
	if last := c.open[len(c.open)-1]; last.err == nil {
		_ = unix.Close(last.descriptor)
	}
	c.open = c.open[:len(c.open)-1]
}

func (c *cursor) close() {
	for len(c.open) > 0 {
		c.pop()
	}
}
