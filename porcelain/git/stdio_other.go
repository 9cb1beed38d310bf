//go:build !linux

package git

import "os"

func namelessFile() (*os.File, error) { return unlinkedFile() }
