package commit

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Queue commits every finished turn's work, oldest first, or only one turn's if that is named. It returns the last commit that it made.
func (c *Committer) Queue(ctx context.Context, only ledger.TurnID) (last git.Commit, failures error) {
	tried := map[ledger.TurnID]bool{}
	for {
		l, err := c.Tree.Store.Read(ctx)
		if err != nil {
			return last, err
		}
		turns := slices.DeleteFunc(claims.Queued(l), func(t *ledger.Turn) bool { return tried[t.ID] || only != "" && t.ID != only })
		if len(turns) == 0 {
			return last, failures
		}
		tried[turns[0].ID] = true
		made, err := c.commitTurn(ctx, turns[0].ID)
		if failures = errors.Join(failures, err); made.ID != "" {
			last = made
		}
	}
}
