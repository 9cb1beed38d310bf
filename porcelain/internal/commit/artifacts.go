package commit

import (
	"context"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
)

// holdArtifacts holds the logs, backups and programs that commands left behind. A tracked file that was moved is none.
func (c *Committer) holdArtifacts(ctx context.Context, b *batch) error {
	kinds := map[*item]string{}
	for _, it := range b.pending() {
		if !it.claim.ByCommand || it.head.Exists() {
			continue
		}
		if kind := filters.Artifact(c.Tree.Repo.Top, it.path); kind != "" {
			kinds[it] = kind
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	renames, err := c.renamesIn(ctx, b)
	for it, kind := range kinds {
		if renames[it] == nil && err == nil {
			it.hold = hold.AsArtifact(kind)
		}
	}
	return err
}
