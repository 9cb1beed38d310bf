package git

import (
	"context"
	"path/filepath"
)

// hiddenEdits is Status.HiddenEdits. If only git can read the index, it takes every overlooked file for edited.
func (r *Repo) hiddenEdits(ctx context.Context) ([]string, error) {
	if x, err := r.readIndex(ctx); err == nil {
		defer x.Close()
		return withDeletions(x.HiddenEdits(r.Top)), nil
	}
	unwatched, err := r.Unwatched(ctx)
	var edited, gone []string
	for path, entry := range unwatched {
		switch {
		case !entry.Mode.IsFile() && entry.Mode != Symlink:
		case exists(filepath.Join(r.Top, path)):
			edited = append(edited, path)
		default:
			gone = append(gone, path)
		}
	}
	return withDeletions(edited, gone), err
}

// withDeletions takes many missing files for those outside a sparse checkout, and leaves them out.
func withDeletions(edited, gone []string) []string {
	const mostDeletions = 200
	if len(gone) > mostDeletions {
		return edited
	}
	return append(edited, gone...)
}
