package porcelain

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// beginShellCall snapshots the worktree for a call that may change anything in it.
func (w *site) beginShellCall(ctx context.Context, id string, kind ledger.CallKind) error {
	if err := w.session.WorkIn(ctx, w.tree.Repo.Top); err != nil {
		return err
	}
	call := &ledger.Call{ID: id, Kind: kind, Snapshot: session.NewName()}
	atStart, err := w.tree.Store.Update(ctx, func(l *ledger.Ledger) error { w.openCall(l, call); return nil })
	if err != nil {
		return err
	}
	err = w.tree.SaveSnapshot(ctx, call.Snapshot, func(snapshot *ledger.Snapshot) error {
		_, err := w.completeSnapshot(ctx, atStart, snapshot)
		if err != nil || snapshot.Refs[git.StashRef] == "" {
			return err
		}
		snapshot.Stashes, err = w.tree.Repo.Stashes(ctx, maxStashes)
		return err
	})
	if err != nil {
		return errors.Join(err, w.forgetCall(context.WithoutCancel(ctx), id))
	}
	return nil
}

// completeSnapshot adds what tells an agent's commits from older ones, and returns the ledger as it is now.
func (w *site) completeSnapshot(ctx context.Context, atStart *ledger.Ledger, snapshot *ledger.Snapshot) (*ledger.Ledger, error) {
	refs, err := w.tree.Repo.Refs(ctx, "refs/heads/", git.StashRef)
	if err != nil {
		return nil, err
	}
	snapshot.Refs = ledger.ByPath[git.ID]{}
	for _, ref := range refs {
		snapshot.Refs[ref.Name] = ref.ID
	}
	operation, err := w.tree.Repo.Operation(ctx)
	if err != nil {
		return nil, err
	}
	snapshot.Rebasing = operation == "rebase"
	l, err := w.tree.Store.Read(ctx)
	if err == nil {
		w.tree.Unstash(atStart, snapshot)
		w.tree.Unstash(l, snapshot)
	}
	return l, err
}

// command is what is known of a shell call once it has ended.
type command struct {
	before, after *ledger.Snapshot
	// ledger is a copy from before the command's changes were claimed.
	ledger *ledger.Ledger
	// appliesStash is true if its command line says so.
	appliesStash bool
	// stashed is what the stashes from before it hold, once that has been needed.
	stashed *versions
	// others are the commits that turns have made in the repository's other worktrees, likewise.
	others map[git.ID]bool
	edits  []claims.Edit
	// copied maps a new file to the turns whose uncommitted work it is a copy of.
	copied  map[string][]ledger.TurnID
	commits []ledger.Commit
}

// endShellCall claims what changed during a call, and the commits that were made in it.
func (w *site) endShellCall(ctx context.Context, id string, end ending) error {
	atStart, err := w.tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	call := claims.FindCall(atStart, id)
	if call == nil {
		return nil
	}
	c, err := w.examine(ctx, atStart, call, end.appliesStash)
	if err != nil {
		return errors.Join(err, w.forgetCall(context.WithoutCancel(ctx), id))
	}
	for i, e := range c.edits {
		if end.resumed && e.After.Stamp.Changed > call.Finishing.UnixNano() {
			c.edits[i].Mixed = hold.ChangedAfterTurn
		}
	}
	defer w.tree.Store.RetireSnapshot(call.Snapshot)
	return w.tree.Update(ctx, func(l *ledger.Ledger) {
		i := slices.IndexFunc(l.Calls, func(other *ledger.Call) bool { return other.Snapshot == call.Snapshot })
		if i >= 0 {
			call = l.Calls[i]
			l.Calls = slices.Delete(l.Calls, i, i+1)
			w.claimCommand(l, call, c)
		}
	})
}

func (w *site) examine(ctx context.Context, atStart *ledger.Ledger, call *ledger.Call, appliesStash bool) (c *command, err error) {
	c = &command{appliesStash: appliesStash, copied: map[string][]ledger.TurnID{}}
	if c.before, err = w.tree.LoadSnapshot(call.Snapshot); err != nil {
		return nil, err
	}
	if c.after, err = w.tree.Snapshot(ctx, c.before); err != nil {
		return nil, err
	}
	if c.ledger, err = w.completeSnapshot(ctx, atStart, c.after); err != nil {
		return nil, err
	}
	for _, find := range []func(context.Context, *command) error{w.findEdits, w.findCopies, w.findRestored, w.findCommits} {
		if err := find(ctx, c); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (w *site) claimCommand(l *ledger.Ledger, call *ledger.Call, c *command) {
	if call.Over {
		call.Turn = w.openTurn(l).ID
	}
	turn := l.Turns[call.Turn]
	turn.State = ledger.Open
	for _, e := range c.edits {
		if explained, ok := call.Explained[e.Path]; ok && explained.Same(e.After) && !call.Touched[e.Path] {
			continue
		}
		writers := w.tree.Book(l).Writers(e.Path, e.After)
		if slices.ContainsFunc(writers, func(other *ledger.Call) bool {
			return other.Kind == ledger.FileCall && l.Turns[other.Turn].Session != turn.Session
		}) {
			continue // It belongs to the session whose tool named it.
		}
		claim := w.claim(l, call, e)
		for _, other := range writers {
			claim.Join(other.Turn)
		}
		for _, author := range c.copied[e.Path] {
			if l.Turns[author] != nil {
				claim.Join(author)
			}
		}
	}
	for path, claim := range l.Claims {
		if !slices.ContainsFunc(claim.Owners, func(o ledger.Owner) bool { return l.Turns[o.Turn].Session == turn.Session }) {
			continue
		}
		if c.before.Head.Branch != c.after.Head.Branch && claim.Head.Branch == c.before.Head.Branch {
			claim.Head.Branch = w.workBranch(c.after.Head)
		}
		before, wasDirty := c.before.Dirty[path]
		if now := c.after.Dirty[path]; now.Index != now.Head && (!wasDirty || now.Index != before.Index) {
			claim.Staged = &now.Index
		}
	}
	maps.DeleteFunc(l.Withheld, func(path string, _ *ledger.Hold) bool { _, dirty := c.after.Dirty[path]; return !dirty })
	claims.RecordAgentCommits(l, call, c.commits, time.Now())
}
