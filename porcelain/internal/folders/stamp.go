package folders

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Stamp changes whenever a file does, or a folder's list of names. The zero Stamp is no file.
type Stamp [3]int64

func stampOf(stat *unix.Stat_t) Stamp {
	return Stamp{stat.Ctim.Nano(), stat.Mtim.Nano(), int64(stat.Ino)}
}

// Holds reports whether the file is as it was when it was stamped.
func (s Stamp) Holds(file string) bool {
	var stat unix.Stat_t
	return unix.Lstat(file, &stat) == nil && stampOf(&stat) == s
}

// Moment is a reading of one file system's clock, which may be coarse, and far from ours.
type Moment struct {
	time   int64
	device int64
}

var errUnsettled = errors.New("a stamp cannot be trusted")

// Now reads the clock by making a file in dir. It fails if that leaves dir's own stamp alone, as some mounts do.
func Now(dir string) (Moment, error) {
	probe, err := os.CreateTemp(dir, ".now")
	if err != nil {
		return Moment{}, err
	}
	var file, folder unix.Stat_t
	err = errors.Join(unix.Lstat(probe.Name(), &file), unix.Stat(dir, &folder), probe.Close(), os.Remove(probe.Name()))
	if err == nil && folder.Ctim.Nano() < file.Ctim.Nano() {
		err = errUnsettled
	}
	return Moment{file.Ctim.Nano(), deviceOf(&folder)}, err
}

func deviceOf(stat *unix.Stat_t) int64 { return int64(stat.Dev) }

// Stamp fails unless the file was last changed before the moment: a second change within
// one tick of the clock would keep the stamp. It also fails for what is on another clock.
func (m Moment) Stamp(file string) (Stamp, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(file, &stat); err != nil {
		return Stamp{}, err
	}
	kind := stat.Mode & unix.S_IFMT
	if stat.Ctim.Nano() >= m.time || kind == unix.S_IFLNK || kind == unix.S_IFDIR && deviceOf(&stat) != m.device {
		return Stamp{}, errUnsettled
	}
	return stampOf(&stat), nil
}
