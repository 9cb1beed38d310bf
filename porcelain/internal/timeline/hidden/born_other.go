//go:build !linux

package hidden

import (
	"time"

	"golang.org/x/sys/unix"
)

// Born is a file's last change, which a move of its folder does not touch. It is zero for no file.
// The time of creation is of no use on macOS, where a copy or an unpacked file can get an older one.
func Born(file string) time.Time {
	var stat unix.Stat_t
	if unix.Lstat(file, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Ctim.Unix())
}
