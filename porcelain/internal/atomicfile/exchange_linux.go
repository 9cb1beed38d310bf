package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// exchange does what a rename does, except that ext4 does not take it for a reason to start writing to disk.
func exchange(pending, file string) error {
	if unix.Renameat2(unix.AT_FDCWD, pending, unix.AT_FDCWD, file, unix.RENAME_EXCHANGE) != nil {
		// The file is new, or its file system cannot do this.
		return os.Rename(pending, file)
	}
	return os.Remove(pending)
}
