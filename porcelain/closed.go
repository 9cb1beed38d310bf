package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// closed says why a branch takes no commits from this session, if it takes none.
func (w *worktree) closed(branch string) (why string, closed bool) {
	if filters.MatchBranch(w.opts.Protected, branch) {
		return "the setting GIT_HOOK_PROTECTED rejects direct pushes to " + phrase.Show(branch), true
	}
	listener, err := w.state.Session(w.session.Listener())
	if err != nil || w.solo {
		return "", false
	}
	for _, c := range listener.Closed {
		if string(c.Worktree) == w.repo.Top && c.Branch == branch {
			return c.Why, true
		}
	}
	return "", false
}

// closeBranch closes a branch for the caller's session, and for those whose commits it refused.
func (w *worktree) closeBranch(ctx context.Context, o *outgoing, why string) error {
	closed := ledger.ClosedBranch{Worktree: ledger.Path(w.repo.Top), Branch: o.branch, Why: why}
	return w.state.Update(ctx, func(tx *ledger.Tx) {
		for _, key := range lists.AppendNew(claims.Listeners(o.ledger, o.turns()), w.session.Listener()) {
			if session := tx.Session(key); session.Host != "" {
				session.Closed = lists.AppendNew(session.Closed, closed)
			}
		}
	})
}
