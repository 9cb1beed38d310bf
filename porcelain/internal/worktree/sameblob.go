package worktree

import (
	"bytes"
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid"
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
	content, err := blob.Read(w.File(path), image.Mode)
	if err != nil || objectid.Of(content, image.Digest) != image.Digest {
		return false
	}
	return objectid.Of(content, id) == id || objectid.Of(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), id) == id
}

// Digests returns those that a file with a committed entry's content may have: as it is stored, and as it is checked out.
func (w *Worktree) Digests(ctx context.Context, path string, entry git.Entry) ([]git.ID, error) {
	if !entry.Mode.IsFile() {
		return []git.ID{entry.ID}, nil
	}
	stored, storedErr := w.Repo.Blob(ctx, entry.ID)
	checkedOut, filterErr := w.Repo.CheckedOut(ctx, path, entry.ID)
	return []git.ID{blob.Digest(stored), blob.Digest(checkedOut)}, errors.Join(storedErr, filterErr)
}
