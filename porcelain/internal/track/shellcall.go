package track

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

// BeginShell snapshots the worktree for a call that may change anything in it.
func (t *Tracker) BeginShell(ctx context.Context, turn ledger.Turn, id string, kind ledger.CallKind) error {
	if err := t.Session.WorkIn(ctx, t.Tree.Repo.Top); err != nil {
		return err
	}
	call := &ledger.Call{ID: id, Kind: kind, Snapshot: session.NewName()}
	atStart, err := t.Tree.Store.Update(ctx, func(l *ledger.Ledger) error { t.Tree.Book(l).OpenCall(turn, call); return nil })
	if err != nil {
		return err
	}
	err = t.Tree.SaveSnapshot(ctx, call.Snapshot, func(snapshot *ledger.Snapshot) error {
		_, err := t.completeSnapshot(ctx, atStart, snapshot)
		if err != nil || snapshot.Refs[git.StashRef] == "" {
			return err
		}
		snapshot.Stashes, err = t.Tree.Repo.Stashes(ctx, maxStashes)
		return err
	})
	if err != nil {
		return errors.Join(err, t.Forget(context.WithoutCancel(ctx), id))
	}
	return nil
}

// completeSnapshot adds what tells an agent's commits from older ones, and returns the ledger as it is now.
func (t *Tracker) completeSnapshot(ctx context.Context, atStart *ledger.Ledger, snapshot *ledger.Snapshot) (*ledger.Ledger, error) {
	refs, err := t.Tree.Repo.Refs(ctx, "refs/heads/", git.StashRef)
	if err != nil {
		return nil, err
	}
	snapshot.Refs = ledger.ByPath[git.ID]{}
	for _, ref := range refs {
		snapshot.Refs[ref.Name] = ref.ID
	}
	operation, err := t.Tree.Repo.Operation(ctx)
	if err != nil {
		return nil, err
	}
	snapshot.Rebasing = operation == "rebase"
	l, err := t.Tree.Store.Read(ctx)
	if err == nil {
		t.Tree.Unstash(atStart, snapshot)
		t.Tree.Unstash(l, snapshot)
	}
	return l, err
}

// shellEffects is what is known of a shell call once it has ended.
type shellEffects struct {
	turn          ledger.Turn
	before, after *ledger.Snapshot
	// ledger is a copy from before the command's changes were claimed.
	ledger *ledger.Ledger
	// appliesStash is true if its command line says so.
	appliesStash bool
	// stashed is what the stashes from before it hold, once that has been needed.
	stashed *versions
	// others are the commits that turns have made in the repository's other worktrees. It is loaded on first use.
	others map[git.ID]bool
	edits  []claims.Edit
	// copied maps a new file to the turns whose uncommitted work it is a copy of.
	copied  map[string][]ledger.TurnID
	commits []ledger.Commit
}

// EndShell claims what changed during a call, and the commits that were made in it.
func (t *Tracker) EndShell(ctx context.Context, turn ledger.Turn, id string, end Ending) error {
	atStart, err := t.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	call := claims.FindCall(atStart, id)
	if call == nil {
		return nil
	}
	c, err := t.examine(ctx, turn, atStart, call, end.AppliesStash)
	if err != nil {
		return errors.Join(err, t.Forget(context.WithoutCancel(ctx), id))
	}
	c.edits = t.withoutHostsState(c.edits, end.Named)
	for i, e := range c.edits {
		if end.resumed && e.After.Stamp.Changed > call.Finishing.UnixNano() {
			c.edits[i].Mixed = hold.ChangedAfterTurn
		}
	}
	defer t.Tree.Store.RetireSnapshot(call.Snapshot)
	_, err = t.update(ctx, func(b *claims.Book) error {
		i := slices.IndexFunc(b.Calls, func(other *ledger.Call) bool { return other.Snapshot == call.Snapshot })
		if i >= 0 {
			call = b.Calls[i]
			b.Calls = slices.Delete(b.Calls, i, i+1)
			t.claimCommand(b, call, c)
		}
		return nil
	})
	return err
}

func (t *Tracker) examine(ctx context.Context, turn ledger.Turn, atStart *ledger.Ledger, call *ledger.Call, appliesStash bool) (c *shellEffects, err error) {
	c = &shellEffects{turn: turn, appliesStash: appliesStash, copied: map[string][]ledger.TurnID{}}
	if c.before, err = t.Tree.LoadSnapshot(call.Snapshot); err != nil {
		return nil, err
	}
	if c.after, err = t.Tree.Snapshot(ctx, c.before); err != nil {
		return nil, err
	}
	if c.ledger, err = t.completeSnapshot(ctx, atStart, c.after); err != nil {
		return nil, err
	}
	for _, find := range []func(context.Context, *shellEffects) error{t.findEdits, t.findCopies, t.findRestored, t.findCommits} {
		if err := find(ctx, c); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (t *Tracker) claimCommand(b *claims.Book, call *ledger.Call, c *shellEffects) {
	l := b.Ledger
	if call.Over {
		call.Turn = claims.MarkOpen(l, c.turn).ID
	}
	turn := l.Turns[call.Turn]
	turn.State = ledger.Open
	for _, e := range c.edits {
		if explained, ok := call.Explained[e.Path]; ok && explained.Same(e.After) && !call.Touched[e.Path] {
			continue
		}
		writers := b.Writers(e.Path, e.After)
		if slices.ContainsFunc(writers, func(other *ledger.Call) bool {
			return other.Kind == ledger.FileCall && l.Turns[other.Turn].Session != turn.Session
		}) {
			continue // It belongs to the session whose tool named it.
		}
		claim := b.Claim(call, e)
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
			claim.Head.Branch = t.workBranch(c.after.Head)
		}
		before, wasDirty := c.before.Dirty[path]
		if now := c.after.Dirty[path]; now.Index != now.Head && (!wasDirty || now.Index != before.Index) {
			claim.Staged = &now.Index
		}
	}
	maps.DeleteFunc(l.Withheld, func(path string, _ *ledger.Hold) bool { _, dirty := c.after.Dirty[path]; return !dirty })
	claims.RecordAgentCommits(l, call, c.commits, time.Now())
}
