package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/hermes-git/hermes-git/filters"
)

// A file is what a path held when it was read.
type file struct {
	path   string
	text   string
	exists bool
}

func readFile(path string) (file, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{path: path}, nil
	}
	return file{path, string(data), true}, err
}

// stage writes text beside the file that path leads to, ready to replace it.
// An existing file's mode carries over, and a new file is private.
func stage(path, text string) (*renameio.PendingFile, error) {
	path = filters.RealPath(path)
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	pending, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(dir), renameio.WithPermissions(0o600), renameio.WithExistingPermissions())
	if err != nil {
		return nil, err
	}
	if _, err := pending.WriteString(text); err != nil {
		return nil, errors.Join(err, pending.Cleanup())
	}
	return pending, nil
}
