// Package atomicfile replaces a private file, so that a reader finds either version whole.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write does not wait for the disk, since it runs on every tool call.
func Write(file string, data []byte) error {
	return replace(file, data, func(pending *renameio.PendingFile) error {
		if err := pending.Close(); err != nil {
			return err
		}
		return os.Rename(pending.Name(), file)
	})
}

// WriteDurably is for what is needed after a power cut.
func WriteDurably(file string, data []byte) error {
	return replace(file, data, (*renameio.PendingFile).CloseAtomicallyReplace)
}

func replace(file string, data []byte, finish func(*renameio.PendingFile) error) error {
	dir := filepath.Dir(file)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(file, renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	if _, err = pending.Write(data); err == nil {
		err = finish(pending)
	}
	if err != nil {
		return errors.Join(err, pending.Cleanup())
	}
	return nil
}
