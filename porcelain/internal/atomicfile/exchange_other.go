//go:build !linux

package atomicfile

import "os"

func exchange(pending, file string) error { return os.Rename(pending, file) }
