package worktree

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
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
