package session

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Branches gathers what is known of the branches of one worktree, for the rule in package admit.
type Branches struct {
	Session *Current
	Top     string
	// Protected holds the globs of branches that are closed without asking the remote.
	Protected []string
	// The rest is for the pr flow, in which Base is the configured one.
	PRFlow bool
	Base   string
	Store  *ledger.Store
	Tasks  *ledger.Tasks
}

// Facts returns what is stored about a branch. It starts no git.
func (b Branches) Facts(ctx context.Context, branch string) (admit.Branch, error) {
	facts := admit.Branch{Name: branch, Protected: b.Protected, Refusal: b.refusal(branch), PRFlow: b.PRFlow}
	if !b.PRFlow {
		return facts, nil
	}
	l, err := b.Store.ReadView(ctx, ledger.View{})
	if err != nil {
		return facts, err
	}
	facts.Defaults = []string{b.Base, l.Flow.Default.Branch}
	task, isTask, err := b.Tasks.Get(branch)
	if isTask {
		facts.Task = &task
	}
	return facts, err
}

// WhyClosed is empty for a branch that takes commits. The push reports a record that cannot be read.
func (b Branches) WhyClosed(branch string) string {
	if facts, _ := b.Facts(context.Background(), branch); admit.Judge(facts).NeedsAnother() {
		return facts.Why()
	}
	return ""
}

func (b Branches) refusal(branch string) string {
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
