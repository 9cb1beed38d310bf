package hidden

import (
	"time"

	"golang.org/x/sys/unix"
)

// Born is when a file was created, which a move does not change. Where the system
// does not know, it is the file's last change. It is zero for no file.
func Born(file string) time.Time {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, file, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_CTIME, &stat) != nil {
		return time.Time{}
	}
	if stat.Mask&unix.STATX_BTIME == 0 || stat.Btime.Sec == 0 {
		return time.Unix(stat.Ctime.Sec, int64(stat.Ctime.Nsec))
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
}
