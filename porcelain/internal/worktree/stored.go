package worktree

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// AsStored stores files as `git add` would, and returns their entries. A file that is missing has none.
func (l *Locked) AsStored(ctx context.Context, paths []string) (map[string]git.Entry, error) {
	entries, wanted := map[string]git.Entry{}, map[string]bool{}
	for _, path := range paths {
		image, err := l.ReadFile(ctx, path, ledger.Image{}, 0)
		if err != nil {
			return nil, err
		}
		if image.Exists() {
			wanted[path] = true
		}
	}
	if len(wanted) == 0 {
		return entries, nil
	}
	// The real index knows the modes and line ends that the file system does not.
	index, err := l.Repo.CopyIndex(l.Scratch("stored"))
	if err != nil {
		return nil, err
	}
	if err := index.Stage(ctx, slices.Sorted(maps.Keys(wanted))); err != nil {
		return nil, err
	}
	listed, err := index.LookUp(ctx, wanted)
	for path, entry := range listed {
		entries[path] = entry.Entry
	}
	return entries, err
}

// OnItsWay reports whether a file is what git leaves while it writes another version:
// nothing, the start of that version, or all of it. Replacing such a file loses nothing.
func (l *Locked) OnItsWay(ctx context.Context, found, version git.Entry) bool {
	if !found.Exists() || found.ID == version.ID {
		return true
	}
	if !found.Mode.IsFile() || !version.Mode.IsFile() {
		return false
	}
	start, startErr := l.Repo.Blob(ctx, found.ID)
	whole, err := l.Repo.Blob(ctx, version.ID)
	return startErr == nil && err == nil && bytes.HasPrefix(whole, start)
}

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

// ErrNotKept means that there is no copy of an image's content.
var ErrNotKept = errors.New("no copy was kept")

// Earlier returns what was kept of an image. With no image it returns the file of a commit, as it is checked out.
func (w *Worktree) Earlier(ctx context.Context, path string, image *ledger.Image, commit git.ID) (blob.Content, error) {
	if image != nil {
		content, kept := w.Store.Content(*image)
		if image.Exists() && !kept {
			return blob.Content{}, ErrNotKept
		}
		return blob.Content{Mode: image.Mode, Data: content}, nil
	}
	entries, err := w.Repo.EntriesAt(ctx, commit, []string{path})
	file := blob.Content{Mode: entries[path].Mode}
	switch {
	case file.Mode == git.Symlink:
		file.Data, err = w.Repo.Blob(ctx, entries[path].ID)
	case file.Mode.IsFile():
		file.Data, err = w.Repo.CheckedOut(ctx, path, entries[path].ID)
	}
	return file, err
}
