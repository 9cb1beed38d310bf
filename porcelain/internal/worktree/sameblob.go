package worktree

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// An image's digest is a blob's id only under SHA-1, and only where git converts nothing.
// These functions are how one is compared with the other.

// IsEntry is IsBlob for the mode too.
func (w *Worktree) IsEntry(path string, image ledger.Image, entry git.Entry) bool {
	return image.Mode == entry.Mode && w.IsBlob(path, image, entry.ID)
}

// IsBlob reports whether the file that an image shows has a blob's content, but for line ends. It starts no git.
func (w *Worktree) IsBlob(path string, image ledger.Image, id git.ID) bool {
	if image.Digest == "" || id == "" || image.Digest == id || image.Mode == git.Gitlink {
		return image.Digest == id && (id != "" || !image.Exists())
	}
	content, err := os.ReadFile(w.File(path))
	if image.Mode == git.Symlink {
		var target string
		target, err = os.Readlink(w.File(path))
		content = []byte(target)
	}
	if err != nil || blobID(content, image.Digest) != image.Digest {
		return false
	}
	return blobID(content, id) == id || blobID(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), id) == id
}

// Digests returns those that a file with a committed entry's content may have: as it is stored, and as it is checked out.
func (w *Worktree) Digests(ctx context.Context, path string, entry git.Entry) ([]git.ID, error) {
	if !entry.Mode.IsFile() {
		return []git.ID{entry.ID}, nil
	}
	stored, storedErr := w.Repo.Blob(ctx, entry.ID)
	checkedOut, filterErr := w.Repo.CheckedOut(ctx, path, entry.ID)
	return []git.ID{blobID(stored, ""), blobID(checkedOut, "")}, errors.Join(storedErr, filterErr)
}

// blobID hashes content with the function that another id was made with, or else with SHA-1.
func blobID(content []byte, like git.ID) git.ID {
	hash := sha1.New()
	if len(like) == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}
	id, _ := blob.ID(hash, bytes.NewReader(content), int64(len(content)))
	return git.ID(hex.EncodeToString(id))
}
