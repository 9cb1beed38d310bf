//go:build amd64 || arm64

package index

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// lstatAt is unix.Fstatat without an allocation, which adds up over every tracked file.
// It is no raw call: the scheduler must know of it, or a hung mount would stop the hook's watchdog too.
func lstatAt(folder int, name []byte, stat *unix.Stat_t) error {
	var buffer [64]byte
	terminated := append(append(buffer[:0], name...), 0)
	_, _, errno := syscall.Syscall6(unix.SYS_NEWFSTATAT, uintptr(folder), uintptr(unsafe.Pointer(&terminated[0])), uintptr(unsafe.Pointer(stat)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
