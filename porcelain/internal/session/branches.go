package session

import (
	"context"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Branches knows which branches of one worktree take no commits from a session.
type Branches struct {
	Session *Current
	Top     string
	// Protected holds the globs of branches that are closed without asking the remote.
	Protected []string
	// Base is closed by the pr flow.
	Base string
}

// WhyClosed is empty for a branch that takes commits.
func (b Branches) WhyClosed(branch string) string {
	if filters.MatchBranch(b.Protected, branch) {
		return "the setting GIT_HOOK_PROTECTED rejects direct pushes to " + phrase.Quote(branch)
	}
	if branch != "" && branch == b.Base {
		return "the pr flow rejects direct pushes to " + phrase.Quote(branch)
	}
	listener, err := b.Session.State.Session(b.Session.Listener())
	if err != nil || b.Session.Sessionless {
		return ""
	}
	for _, closed := range listener.Closed {
		if string(closed.Worktree) == b.Top && closed.Branch == branch {
			return closed.Why
		}
	}
	return ""
}

// Close closes a branch for the session, and for the others whose commits it refused.
func (b Branches) Close(ctx context.Context, branch, why string, others []ledger.SessionKey) error {
	closed := ledger.ClosedBranch{Worktree: ledger.Path(b.Top), Branch: branch, Why: why}
	return b.Session.State.Update(ctx, func(tx *ledger.Tx) {
		for _, key := range lists.AppendNew(others, b.Session.Listener()) {
			if session := tx.Session(key); session.Host != "" {
				session.Closed = lists.AppendNew(session.Closed, closed)
			}
		}
	})
}
