//go:build !(linux && (amd64 || arm64))

package index

import "golang.org/x/sys/unix"

func lstatAt(folder int, name []byte, stat *unix.Stat_t) error {
	return unix.Fstatat(folder, string(name), stat, unix.AT_SYMLINK_NOFOLLOW)
}
