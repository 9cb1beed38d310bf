package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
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
	path, err := resolve(path)
	if err != nil {
		return nil, err
	}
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

// resolve is filepath.EvalSymlinks for a path whose end need not exist, even behind a link.
func resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return resolved, err
	}
	dir, err := resolve(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil // not a link, only missing
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return resolve(target)
}
