package origin

import (
	"path/filepath"
	"slices"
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
	tree *worktree.Worktree
	// skip is asked only about a file that matches, since there may be many.
	skip     func(path string) bool
	byDigest map[git.ID][]string
	// unhashed are large or ignored files, which are read only if a new file has their size.
	unhashed map[int64]ledger.ByPath[ledger.Image]
	// vouched are the contents that Add was given, to which skip does not apply.
	vouched map[git.ID]string
}

// NewFiles collects the uncommitted files of a snapshot, less those that skip picks.
func NewFiles(tree *worktree.Worktree, snapshot *ledger.Snapshot, skip func(path string) bool) Files {
	f := Files{tree, skip, make(map[git.ID][]string, len(snapshot.Dirty)), map[int64]ledger.ByPath[ledger.Image]{}, map[git.ID]string{}}
	for path, file := range snapshot.Dirty {
		if onlyStaged := file.Image.Digest != "" && file.Image.Digest == file.Head.ID; !onlyStaged {
			f.index(path, file.Image)
		}
	}
	for path, image := range snapshot.Ignored {
		f.index(path, image)
	}
	return f
}

func (f Files) index(path string, image ledger.Image) {
	switch {
	case image.Size < ShortestCopy || !image.Mode.IsFile():
	case image.Digest != "":
		f.byDigest[image.Digest] = append(f.byDigest[image.Digest], path)
	case f.unhashed[image.Size] == nil:
		f.unhashed[image.Size] = ledger.ByPath[ledger.Image]{path: image}
	default:
		f.unhashed[image.Size][path] = image
	}
}

// Add takes one more source: an earlier content of a file.
func (f Files) Add(path string, image ledger.Image) {
	if image.Size >= ShortestCopy && image.Digest != "" {
		f.vouched[image.Digest] = path
	}
}

// Find returns the path whose content a new file has, or "".
func (f Files) Find(file ledger.Image) string {
	for path, source := range f.unhashed[file.Size] {
		if f.skip(path) {
			delete(f.unhashed[file.Size], path)
			continue
		}
		now, err := ledger.Capture(f.tree.File(path), ledger.Image{}, ledger.LargestImage)
		if err == nil && now.Stamp == source.Stamp && now.Digest != "" {
			f.index(path, now)
			delete(f.unhashed[file.Size], path)
		} else if source.Stamp.Inode == file.Stamp.Inode && source.Stamp.Modified == file.Stamp.Modified {
			return path // It was moved.
		}
	}
	if paths := slices.DeleteFunc(f.byDigest[file.Digest], f.skip); len(paths) > 0 {
		f.byDigest[file.Digest] = []string{slices.Min(paths)}
		return f.byDigest[file.Digest][0]
	}
	delete(f.byDigest, file.Digest)
	return f.vouched[file.Digest]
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
