package filters

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold gives one form to all the spellings that macOS takes for one name: it ignores letter case and Unicode composition.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// Composed is a name as git has it under core.precomposeUnicode.
func Composed(name string) string { return norm.NFC.String(name) }

// Names are those in one folder, by their Fold.
type Names map[string][]string

// Add takes a name that it does not have yet.
func (n Names) Add(name string) { n[Fold(name)] = append(n[Fold(name)], name) }

// Spelling returns the name as the folder has it, or unchanged if it has none like it.
func (n Names) Spelling(name string) string {
	if alike := n[Fold(name)]; len(alike) > 0 && !slices.Contains(alike, name) {
		return alike[0]
	}
	return name
}

// NamesIn lists a folder on disk.
func NamesIn(dir string) Names {
	names := Names{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names.Add(entry.Name())
	}
	return names
}

// Respell rebuilds a path name by name. The folder that spell is given has been respelled already.
func Respell(path string, spell func(dir, name string) string) string {
	if path == filepath.Dir(path) {
		return path
	}
	dir := Respell(filepath.Dir(path), spell)
	return filepath.Join(dir, spell(dir, filepath.Base(path)))
}

// StoredPath is RealPath with each name spelled as its folder lists it. Where the file system folds names, other spellings open the same file.
func StoredPath(path string) string { return Resolver{}.StoredPath(path) }

// A Resolver is for several paths at one moment. It looks only once at the folders that they share.
type Resolver map[string]string

// StoredPath is as the function of that name.
func (r Resolver) StoredPath(path string) string {
	// Unlike filepath.Dir, Split leaves a ".." to be read from where a link leads.
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if name == "" {
		return filepath.Clean(path)
	}
	stored, known := r[dir+name]
	if !known {
		stored = storedIn(r.StoredPath(dir), name)
		r[dir+name] = stored
	}
	return stored
}

// StoredLink is StoredPath, except that a symlink at the end is not followed.
func (r Resolver) StoredLink(path string) string {
	dir := r.StoredPath(filepath.Dir(path))
	return filepath.Join(dir, listedName(dir, filepath.Base(path)))
}

// LinkAndTarget returns StoredLink and, if that is a symlink, StoredPath too. Tools write through a link, but delete the link itself.
func (r Resolver) LinkAndTarget(path string) []string {
	return slices.Compact([]string{r.StoredLink(path), r.StoredPath(path)})
}

// storedIn resolves one name in a folder that is resolved already.
func storedIn(dir, name string) string {
	path := filepath.Join(dir, name)
	switch info, err := os.Lstat(path); {
	case err != nil:
		return path
	case info.Mode()&os.ModeSymlink != 0:
		return Respell(RealPath(path), listedName)
	}
	return filepath.Join(dir, listedName(dir, name))
}

func listedName(dir, name string) string {
	// Listing a folder is slow, and needless where only one spelling opens a file.
	if !hasOtherSpellings(dir, name) {
		return name
	}
	return NamesIn(dir).Spelling(name)
}

func hasOtherSpellings(dir, name string) bool {
	others := []string{strings.ToUpper(name), strings.ToLower(name), norm.NFC.String(name), norm.NFD.String(name)}
	return slices.ContainsFunc(others, func(other string) bool {
		return other != name && SameFile(filepath.Join(dir, other), filepath.Join(dir, name))
	})
}

// foldsAbove reports whether the file system folds any name in a path.
func foldsAbove(path string) bool {
	dir := filepath.Dir(path)
	return dir != path && (hasOtherSpellings(dir, filepath.Base(path)) || foldsAbove(dir))
}

// SameFile reports whether two names lead to one file, without following a symlink at the end.
func SameFile(a, b string) bool {
	first, err := os.Lstat(a)
	if err != nil {
		return false
	}
	second, err := os.Lstat(b)
	return err == nil && os.SameFile(first, second)
}
