package index

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// fileStamp changes whenever a file does, or a folder's list of names. The zero fileStamp is no file.
type fileStamp [3]int64

func stampOf(stat *unix.Stat_t) fileStamp {
	return fileStamp{stat.Ctim.Nano(), stat.Mtim.Nano(), int64(stat.Ino)}
}

// stillTrue reports whether the file is as it was when it was stamped.
func (s fileStamp) stillTrue(file string) bool {
	var stat unix.Stat_t
	return unix.Lstat(file, &stat) == nil && stampOf(&stat) == s
}

// moment is a reading of one file system's clock, which may be coarse, and far from ours.
type moment struct {
	time   int64
	device int64
}

var errUnsettled = errors.New("a stamp cannot be trusted")

// readClock reads the clock by making a file in dir. It fails if that leaves dir's own stamp alone, as some mounts do.
func readClock(dir string) (moment, error) {
	probe, err := os.CreateTemp(dir, ".now")
	if err != nil {
		return moment{}, err
	}
	var file, folder unix.Stat_t
	err = errors.Join(unix.Lstat(probe.Name(), &file), unix.Stat(dir, &folder), probe.Close(), os.Remove(probe.Name()))
	if err == nil && folder.Ctim.Nano() < file.Ctim.Nano() {
		err = errUnsettled
	}
	return moment{file.Ctim.Nano(), deviceOf(&folder)}, err
}

func deviceOf(stat *unix.Stat_t) int64 { return int64(stat.Dev) }

// stamp fails unless the file was last changed before the moment: a second change within
// one tick of the clock would keep the stamp. It also fails for what is on another clock.
func (m moment) stamp(file string) (fileStamp, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(file, &stat); err != nil {
		return fileStamp{}, err
	}
	kind := stat.Mode & unix.S_IFMT
	if stat.Ctim.Nano() >= m.time || kind == unix.S_IFLNK || kind == unix.S_IFDIR && deviceOf(&stat) != m.device {
		return fileStamp{}, errUnsettled
	}
	return stampOf(&stat), nil
}
