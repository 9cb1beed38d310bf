package git

import (
	"os"

	"golang.org/x/sys/unix"
)

// namelessFile stays off the disk, where making and deleting three files adds a fifth to a short git's time.
func namelessFile() (*os.File, error) {
	descriptor, err := unix.MemfdCreate("hermes-git", unix.MFD_CLOEXEC)
	if err != nil {
		return unlinkedFile() // A sandbox may forbid it.
	}
	return os.NewFile(uintptr(descriptor), "git's stream"), nil
}
