package worktree

import (
	"bytes"
	"context"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// BeforeImage returns a claim's before-image as git would store it. It has no ID if no copy
// was kept. It is clean if the file had no uncommitted lines when it was first edited.
// inCommit is the file's entry in the commit that the claim is to be applied to.
func (w *Worktree) BeforeImage(ctx context.Context, path string, claim *ledger.Claim, commit git.ID, inCommit git.Entry) (before git.Entry, clean bool, err error) {
	since, err := w.Between(ctx, claim.Head.Commit, commit)
	if err != nil {
		return before, false, err
	}
	base := inCommit
	if change, changed := since[path]; changed {
		base = change.Old
	}
	switch image := claim.Before; {
	case image == nil:
		before = base
	case image.Size == 0 && image.Mode.IsFile() && !base.Exists():
	case image.Digest != "" && image.Digest == base.ID:
		before = EntryOf(*image)
	default:
		if before, err = w.Stored(ctx, path, *image, inCommit); err != nil {
			return before, false, err
		}
	}
	same := func(other git.Entry) bool { return before.ID == other.ID && before.Exists() == other.Exists() }
	if same(inCommit) || !same(base) {
		return before, same(inCommit), nil
	}
	// After a reset, what was committed at the first edit is uncommitted again.
	clean, err = w.Repo.Contains(ctx, commit, claim.Head.Commit)
	return before, clean, err
}

// Stored returns an image as git would store it over a committed entry. It has no ID if no copy was kept.
// An image's own digest is a blob's id only under SHA-1, and only where no filter changes the file.
func (w *Worktree) Stored(ctx context.Context, path string, image ledger.Image, inCommit git.Entry) (entry git.Entry, err error) {
	if !image.Exists() || image.Mode == git.Gitlink || image.Digest != "" && image.Digest == inCommit.ID {
		return EntryOf(image), nil
	}
	entry.Mode = image.Mode
	content, kept := w.Store.Content(image)
	switch {
	case kept && image.Mode == git.Symlink:
		entry.ID, err = w.Repo.StoreBlob(ctx, content)
	case kept:
		entry.ID, err = w.storeLike(ctx, path, content, inCommit)
	}
	return entry, err
}

// storeLike stores content as `git add` would over a committed entry. That keeps CRLF in a
// File that was committed with it, a rule that hash-object does not know.
func (w *Worktree) storeLike(ctx context.Context, path string, content []byte, inCommit git.Entry) (git.ID, error) {
	if crlf := []byte("\r\n"); inCommit.Mode.IsFile() && bytes.Contains(content, crlf) {
		if committed, err := w.Repo.Blob(ctx, inCommit.ID); err == nil && bytes.Contains(committed, crlf) {
			return w.Repo.StoreBlob(ctx, content)
		}
	}
	return w.Repo.StoreFile(ctx, path, content)
}

// KeepEntry makes a before-image of an entry.
func (w *Worktree) KeepEntry(ctx context.Context, entry git.Entry) (*ledger.Image, error) {
	if !entry.Mode.IsFile() {
		return &ledger.Image{Mode: entry.Mode, Digest: entry.ID}, nil
	}
	content, err := w.Repo.Blob(ctx, entry.ID)
	if err != nil {
		return nil, err
	}
	image, err := w.Store.Keep(content, entry.Mode)
	return &image, err
}
