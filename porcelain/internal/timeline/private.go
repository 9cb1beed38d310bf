package timeline

import (
	"os"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// IsSecret reports whether a file's name says that it must never be copied.
func IsSecret(tree *worktree.Worktree, path string) bool {
	return filters.SecretName(path) || tree.Rules.Scope.AgentState(tree.File(path))
}

// Below this size, files such as "{}\n" are alike by chance.
const shortestSecret = 4

// Secrets recognises copies of the files that must never be copied.
type Secrets struct {
	tree    *worktree.Worktree
	refused Shelf
	find    func() ledger.ByPath[ledger.Image]
	files   ledger.ByPath[ledger.Image]
	// Names are slow to judge, so the files wait in unjudged until a copy of their size is looked for.
	unjudged, secret map[int64][]string
}

// Secrets looks for the originals among the files that find returns. It calls that once, and only if needed.
func (s *Store) Secrets(tree *worktree.Worktree, find func() ledger.ByPath[ledger.Image]) *Secrets {
	return &Secrets{tree: tree, refused: s.Refused, find: find}
}

// UncommittedIn returns the dirty and ignored files of snapshots.
func UncommittedIn(snapshots ...*ledger.Snapshot) ledger.ByPath[ledger.Image] {
	files := ledger.ByPath[ledger.Image]{}
	for _, snapshot := range snapshots {
		for path, file := range snapshot.Dirty {
			if file.Image.Exists() {
				files[path] = file.Image
			}
		}
		for path, image := range snapshot.Ignored {
			files[path] = image
		}
	}
	return files
}

// IsCopy reports whether a file has the content of a secret one. It remembers that, since the original may go.
func (s *Secrets) IsCopy(file ledger.Image) bool {
	if file.Size < shortestSecret || !file.Mode.IsFile() {
		return false
	}
	if s.refused.Has(file.Digest) {
		return true
	}
	for _, path := range s.originalsOfSize(file.Size) {
		original := s.files[path]
		if original.Digest == "" {
			if now, _ := ledger.Capture(s.tree.File(path), ledger.Image{}, LargestCopy); now.Digest != "" {
				original.Digest, s.files[path] = now.Digest, now
			}
		}
		moved := original.Stamp.Inode != 0 && original.Stamp.Inode == file.Stamp.Inode && original.Stamp.Modified == file.Stamp.Modified
		if moved || original.Digest == file.Digest {
			_ = s.refused.Put(file.Digest, nil)
			return true
		}
	}
	return false
}

func (s *Secrets) originalsOfSize(size int64) []string {
	if s.unjudged == nil {
		s.files, s.unjudged, s.secret = s.find(), map[int64][]string{}, map[int64][]string{}
		for path, image := range s.files {
			s.unjudged[image.Size] = append(s.unjudged[image.Size], path)
		}
	}
	for _, path := range s.unjudged[size] {
		if IsSecret(s.tree, path) {
			s.secret[size] = append(s.secret[size], path)
		}
	}
	delete(s.unjudged, size)
	return s.secret[size]
}

// ReadContent returns a file's bytes, or a link's target.
func ReadContent(file string, mode git.Mode) ([]byte, error) {
	if mode == git.Symlink {
		target, err := os.Readlink(file)
		return []byte(target), err
	}
	return os.ReadFile(file)
}
