package index

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// fileStamp changes whenever a file does, or a folder's list of names. The zero fileStamp vouches for nothing.
type fileStamp [3]int64

func stampOf(stat *unix.Stat_t) fileStamp {
	return fileStamp{stat.Ctim.Nano(), stat.Mtim.Nano(), int64(stat.Ino)}
}

// stillTrue reports whether the file is as it was when it was stamped.
func (s fileStamp) stillTrue(folders *cursor, path string) bool {
	var stat unix.Stat_t
	return folders.lstat([]byte(path), &stat) == nil && stampOf(&stat) == s
}

// moment is a reading of one file system's clock, which may be coarse, and far from ours.
type moment struct {
	time   int64
	device int64
}

// readClock reads the clock by making a file in dir. If that leaves dir's own stamp alone, as on
// some mounts, it returns the zero moment, which stamps nothing.
func readClock(dir string) moment {
	probe, err := os.CreateTemp(dir, ".now")
	if err != nil {
		return moment{}
	}
	var file, folder unix.Stat_t
	err = errors.Join(unix.Lstat(probe.Name(), &file), unix.Stat(dir, &folder), probe.Close(), os.Remove(probe.Name()))
	if err != nil || folder.Ctim.Nano() < file.Ctim.Nano() {
		return moment{}
	}
	return moment{file.Ctim.Nano(), deviceOf(&folder)}
}

func deviceOf(stat *unix.Stat_t) int64 { return int64(stat.Dev) }

// stamp is zero unless the file was last changed before the moment: a second change within
// one tick of the clock would keep the stamp. It is also zero for a link, and for what is on another clock.
func (m moment) stamp(file string) fileStamp {
	var stat unix.Stat_t
	if err := unix.Lstat(file, &stat); err != nil {
		return fileStamp{}
	}
	format := stat.Mode & unix.S_IFMT
	if stat.Ctim.Nano() >= m.time || format == unix.S_IFLNK || format == unix.S_IFDIR && deviceOf(&stat) != m.device {
		return fileStamp{}
	}
	return stampOf(&stat)
}
