package filters

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// StoredPath is RealPath with each name in the letter case that its folder lists.
// On a file system that ignores case, any other spelling opens the same file.
func StoredPath(path string) string { return respell(RealPath(path), sameFile, listNames) }

func respell(path string, same func(a, b string) bool, list func(dir string) []string) string {
	if path == filepath.Dir(path) {
		return path
	}
	dir, name := respell(filepath.Dir(path), same, list), filepath.Base(path)
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	// Listing a folder is slow, and needless where case counts.
	if ignoresCase := other != name && same(filepath.Join(dir, other), filepath.Join(dir, name)); ignoresCase {
		names := list(dir)
		listed := slices.IndexFunc(names, func(listed string) bool { return strings.EqualFold(listed, name) })
		if listed >= 0 && !slices.Contains(names, name) {
			name = names[listed]
		}
	}
	return filepath.Join(dir, name)
}

func sameFile(a, b string) bool {
	first, err := os.Lstat(a)
	if err != nil {
		return false
	}
	second, err := os.Lstat(b)
	return err == nil && os.SameFile(first, second)
}

func listNames(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}
