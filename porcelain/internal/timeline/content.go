package timeline

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
)

// Content returns a version of a file in a sealed record, if that is to be had.
func (s *Store) Content(ctx context.Context, origin Origin, path string, version Version) (Content, bool) {
	content := Content{Mode: version.Mode, Perm: version.Perm}
	if !version.Exists() || version.NoCopy != "" {
		return Content{}, !version.Exists()
	}
	var found bool
	content.Data, found = blob.Find(version.Digest, s.Archive, s.Vault(origin).Dir)
	if !found && version.InGit != "" {
		content.Data, found = s.fromGit(ctx, path, version)
	}
	return content, found
}

// fromGit prefers the form that the file had, where git's filters give another.
func (s *Store) fromGit(ctx context.Context, path string, version Version) ([]byte, bool) {
	if version.Digest == version.InGit || version.Mode == git.Symlink {
		data, err := s.repo.Blob(ctx, version.InGit)
		return data, err == nil
	}
	data, err := s.repo.CheckedOut(ctx, path, version.InGit)
	if err != nil || version.Digest != "" && blob.Digest(data) != version.Digest {
		data, err = s.repo.Blob(ctx, version.InGit)
		return data, err == nil && blob.Digest(data) == version.Digest
	}
	return data, true
}

// Copies lists the contents that the file needs a copy of.
func (f File) Copies() []git.ID {
	var names []git.ID
	for _, version := range []Version{f.Before, f.After} {
		if version.Exists() && version.NoCopy == "" && version.InGit == "" {
			names = append(names, version.Digest)
		}
	}
	if f.Index != nil && f.Index.Before != nil && f.Index.Before.Exists() {
		names = append(names, f.Index.Before.ID)
	}
	return names
}

// Contents lists all that the changes need of the archive.
func (c *Changes) Contents() []git.ID {
	names := c.copies(false)
	if c != nil && c.Move != nil {
		names = append(append(names, c.Move.Staged...), c.Move.Images...)
	}
	return names
}

// copies lists all that the changes need of their vault, or of the archive for their files.
func (c *Changes) copies(private bool) (names []git.ID) {
	if c == nil {
		return nil
	}
	for _, file := range c.Files {
		if file.Private == private {
			names = append(names, file.Copies()...)
		}
	}
	return names
}
