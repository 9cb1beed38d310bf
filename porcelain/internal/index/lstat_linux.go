//go:build amd64 || arm64

package index

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// forLookups opens a folder without the cost of making it ready to be listed.
const forLookups = unix.O_PATH

// lstatAt is a quarter faster than unix.Fstatat, which copies the name to the heap and tells the scheduler of each call.
func lstatAt(folder int, name []byte, stat *unix.Stat_t) error {
	var terminated [unix.NAME_MAX + 1]byte
	if copy(terminated[:], name) == len(terminated) {
		return unix.ENAMETOOLONG
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_NEWFSTATAT,
		uintptr(folder), uintptr(unsafe.Pointer(&terminated)), uintptr(unsafe.Pointer(stat)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
