package origin

import (
	"context"
	"io"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// StoredLines reads the lines of several files in git with one process. An entry that is no file has none.
func StoredLines(ctx context.Context, repo *git.Repo, entries ...git.Entry) ([]Lines, error) {
	var ids []git.ID
	for _, entry := range entries {
		if entry.Mode.IsFile() {
			ids = append(ids, entry.ID)
		}
	}
	lines := make([]Lines, len(entries))
	return lines, repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
		for i, entry := range entries {
			if !entry.Mode.IsFile() {
				continue
			}
			blob, _, err := blobs.Next()
			if err != nil {
				return err
			}
			content, err := io.ReadAll(blob)
			if err != nil {
				return err
			}
			lines[i] = LinesOf(content)
		}
		return nil
	})
}
