package filters

import (
	"os"
	"path/filepath"
)

// Absolute reads path from the absolute directory dir, and cleans it.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// RealPath gives an absolute path the form that a Scope needs. It resolves every
// symlink, even if the path's end or a link's target does not exist.
func RealPath(path string) string {
	const maxLinks = 40
	var missing string
	for links := 0; ; {
		if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
			return filepath.Join(resolved, missing)
		}
		if target, err := os.Readlink(path); err == nil && links < maxLinks {
			// The link exists, so its directory does, and a ".." in the target starts from where that really is.
			path, links = Absolute(RealPath(filepath.Dir(path)), target), links+1
		} else {
			path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
		}
	}
}

// ReadSmall reads a file of settings, of up to 1 MB, and returns nil for any other. It follows a link, but opens
// no pipe, which would never end: some password managers put one in the place of .env.
func ReadSmall(file string) []byte {
	const largest = 1 << 20
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	content, _ := os.ReadFile(file)
	return content
}
