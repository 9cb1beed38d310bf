package origin

import (
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ShortestCopy is the size below which files, such as "{}\n", are alike by chance.
const ShortestCopy = 4

// Files are uncommitted contents that a new file might be a copy of.
type Files struct {
	tree     *worktree.Worktree
	byDigest map[git.ID]string
	// unhashed are large or ignored files, which are read only if a new file has their size.
	unhashed map[int64]ledger.ByPath[ledger.Image]
}

// NewFiles collects the uncommitted files of a snapshot, less those that skip picks.
func NewFiles(tree *worktree.Worktree, snapshot *ledger.Snapshot, skip func(path string) bool) Files {
	f := Files{tree, map[git.ID]string{}, map[int64]ledger.ByPath[ledger.Image]{}}
	for _, path := range snapshot.Dirty.Paths() {
		if file := snapshot.Dirty[path]; !skip(path) && (file.Image.Digest == "" || file.Image.Digest != file.Head.ID) {
			f.Add(path, file.Image)
		}
	}
	for path, image := range snapshot.Ignored {
		if !skip(path) {
			f.Add(path, image)
		}
	}
	return f
}

// Add takes one more source.
func (f Files) Add(path string, image ledger.Image) {
	switch {
	case image.Size < ShortestCopy || !image.Mode.IsFile():
	case image.Digest != "":
		f.byDigest[image.Digest] = path
	case f.unhashed[image.Size] == nil:
		f.unhashed[image.Size] = ledger.ByPath[ledger.Image]{path: image}
	default:
		f.unhashed[image.Size][path] = image
	}
}

// Find returns the path whose content a new file has, or "".
func (f Files) Find(file ledger.Image) string {
	for path, source := range f.unhashed[file.Size] {
		now, err := ledger.Capture(f.tree.File(path), ledger.Image{}, ledger.LargestImage)
		if err == nil && now.Stamp == source.Stamp && now.Digest != "" {
			f.byDigest[now.Digest] = path
			delete(f.unhashed[file.Size], path)
		} else if source.Stamp.Inode == file.Stamp.Inode && source.Stamp.Modified == file.Stamp.Modified {
			return path // It was moved.
		}
	}
	return f.byDigest[file.Digest]
}

// SecretFiles collects the files of a snapshot that are held for having a secret's name.
func SecretFiles(tree *worktree.Worktree, snapshot *ledger.Snapshot) Files {
	return NewFiles(tree, snapshot, func(path string) bool { return !filters.SecretName(path) })
}

// OriginalOf is Find among files that may themselves be copies of the one at path, as a
// .env is of its template. It goes by which came first, and in a tie by the longer name.
func (f Files) OriginalOf(path string, file ledger.Image) string {
	source := f.Find(file)
	if source == "" || source == path {
		return ""
	}
	found, _ := ledger.Capture(f.tree.File(source), ledger.Image{}, 0)
	isTemplate := strings.Contains(filepath.Base(path), filepath.Base(source))
	if found.Stamp.Changed > file.Stamp.Changed || found.Stamp.Changed == file.Stamp.Changed && isTemplate {
		return ""
	}
	return source
}
