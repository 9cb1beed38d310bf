package worktree

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ErrNotKept means that there is no copy of an image's content.
var ErrNotKept = errors.New("no copy was kept")

// Version is a file as it was in the worktree. One with no Mode is no file.
type Version struct {
	Mode    git.Mode
	Content []byte
}

// Earlier returns what was kept of an image. With no image it returns the file of a commit, as it is checked out.
func (w *Worktree) Earlier(ctx context.Context, path string, image *ledger.Image, commit git.ID) (Version, error) {
	if image != nil {
		content, kept := w.Store.Content(*image)
		if image.Exists() && !kept {
			return Version{}, ErrNotKept
		}
		return Version{image.Mode, content}, nil
	}
	entries, err := w.Repo.EntriesAt(ctx, commit, []string{path})
	entry := entries[path]
	if err != nil || !entry.Mode.IsFile() {
		return Version{Mode: entry.Mode}, err
	}
	content, err := w.Repo.CheckedOut(ctx, path, entry.ID)
	return Version{entry.Mode, content}, err
}
