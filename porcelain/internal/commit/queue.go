package commit

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Reach is how much of the queue to try. The zero Reach is all of it.
type Reach struct {
	// Only names the one turn to try.
	Only ledger.TurnID
	// TurnEnd keeps the cost from growing with what is held. All new work is tried, but of the
	// rest only what could now end differently, in rotation, until one of those fails again.
	TurnEnd bool
}

// Queue commits finished turns' work, each in a commit of its own. It returns the last commit that it made.
// With NeedsBranch it stops before the first, and returns its subject, for the caller to start a branch and call again.
func (c *Committer) Queue(ctx context.Context, reach Reach) (last git.Commit, wantsBranchFor string, failures error) {
	if err := c.Tree.Update(ctx, claims.UniteConflict); err != nil {
		return last, "", err
	}
	retryFailed := false
	for {
		turns, retries, err := c.queued(ctx, reach)
		if err != nil {
			return last, "", errors.Join(failures, err)
		}
		if !retryFailed {
			turns = slices.Concat(retries, turns)
		}
		i := slices.IndexFunc(turns, func(turn *ledger.Turn) bool {
			return !slices.Contains(c.tried, turn.ID) && (reach.Only == "" || turn.ID == reach.Only)
		})
		if i < 0 {
			return last, "", failures
		}
		triedBefore := len(c.tried)
		c.tried = append(c.tried, turns[i].ID)
		made, err := c.commitTurn(ctx, turns[i].ID)
		if c.wantsBranchFor != "" {
			c.tried = c.tried[:triedBefore]
			return last, c.wantsBranchFor, failures
		}
		if failures = errors.Join(failures, err); made.ID != "" {
			last = made
		} else if slices.Contains(retries, turns[i]) {
			retryFailed = true
		}
	}
}

// queued lists the turns that must be tried, and those that may be.
func (c *Committer) queued(ctx context.Context, reach Reach) (turns, retries []*ledger.Turn, err error) {
	l, err := c.Tree.Store.Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !reach.TurnEnd || len(l.Claims) == 0 {
		return claims.Queued(l), nil, nil
	}
	head, err := c.Tree.Repo.Head(ctx)
	turns, retries = claims.Due(l, head, c.whyClosed(head.Branch) != "")
	return turns, retries, err
}
