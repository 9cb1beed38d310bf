// Package atomicfile replaces a private file, so that a reader finds either version whole.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write does not wait for the disk, since it runs on every tool call.
func Write(file string, data []byte) error { return writeBy(os.Rename, file, data) }

// WriteFleeting is for a file that is rewritten often, and that a power cut may leave empty. On ext4 it is a millisecond quicker than Write.
func WriteFleeting(file string, data []byte) error { return writeBy(exchange, file, data) }

func writeBy(move func(pending, file string) error, file string, data []byte) error {
	return replace(file, data, func(pending *renameio.PendingFile) error {
		if err := pending.Close(); err != nil {
			return err
		}
		return move(pending.Name(), file)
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
