package porcelain

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	stashRef   = "refs/stash"
	maxStashes = 50
)

// beginShellCall snapshots the worktree for a call that may change anything in it.
func (w *worktree) beginShellCall(ctx context.Context, id string, kind ledger.CallKind) error {
	if err := w.visit(ctx); err != nil {
		return err
	}
	call := &ledger.Call{ID: id, Kind: kind, Snapshot: newName()}
	atStart, err := w.store.Update(ctx, func(l *ledger.Ledger) error { w.openCall(l, call); return nil })
	if err != nil {
		return err
	}
	err = w.takeSnapshot(ctx, call.Snapshot, func(snapshot *ledger.Snapshot) error {
		if _, err := w.completeSnapshot(ctx, atStart, snapshot); err != nil || snapshot.Refs[stashRef] == "" {
			return err
		}
		stashes, err := w.repo.Reflog(ctx, stashRef, maxStashes)
		snapshot.Stashes = git.IDs(stashes)
		return err
	})
	if err != nil {
		return errors.Join(err, w.forgetCall(context.WithoutCancel(ctx), id))
	}
	return nil
}

// completeSnapshot adds what tells an agent's commits from older ones, and returns the ledger as it is now.
func (w *worktree) completeSnapshot(ctx context.Context, atStart *ledger.Ledger, snapshot *ledger.Snapshot) (*ledger.Ledger, error) {
	refs, err := w.repo.Refs(ctx, "refs/heads/", stashRef)
	if err != nil {
		return nil, err
	}
	snapshot.Refs = ledger.ByPath[git.ID]{}
	for _, ref := range refs {
		snapshot.Refs[ref.Name] = ref.ID
	}
	operation, err := w.repo.Operation(ctx)
	if err != nil {
		return nil, err
	}
	snapshot.Rebasing = operation == "rebase"
	l, err := w.store.Read(ctx)
	if err == nil {
		w.unpark(atStart, snapshot)
		w.unpark(l, snapshot)
	}
	return l, err
}

// command is what is known of a shell call once it has ended.
type command struct {
	before, after *ledger.Snapshot
	// ledger is a copy from before the command's changes were claimed.
	ledger *ledger.Ledger
	// stashed are the files of any stash that the command may have applied.
	stashed map[string]bool
	edits   []edit
	// copied maps a new file to the turns whose uncommitted work it is a copy of.
	copied  map[string][]ledger.TurnID
	commits []ledger.Commit
}

// endShellCall claims what changed during a call, and the commits that were made in it.
func (w *worktree) endShellCall(ctx context.Context, id string, appliesStash bool) error {
	atStart, err := w.store.Read(ctx)
	if err != nil {
		return err
	}
	call := findCall(atStart, id)
	if call == nil {
		return nil
	}
	c, err := w.examine(ctx, atStart, call, appliesStash)
	if err != nil {
		return errors.Join(err, w.forgetCall(context.WithoutCancel(ctx), id))
	}
	defer w.store.RetireSnapshot(call.Snapshot)
	return w.update(ctx, func(l *ledger.Ledger) {
		i := slices.IndexFunc(l.Calls, func(other *ledger.Call) bool { return other.Snapshot == call.Snapshot })
		if i >= 0 {
			call = l.Calls[i]
			l.Calls = slices.Delete(l.Calls, i, i+1)
			w.claimCommand(l, call, c)
		}
	})
}

func (w *worktree) examine(ctx context.Context, atStart *ledger.Ledger, call *ledger.Call, appliesStash bool) (c *command, err error) {
	c = &command{copied: map[string][]ledger.TurnID{}}
	if c.before, err = w.snapshot(call.Snapshot); err != nil {
		return nil, err
	}
	if c.after, err = w.observe(ctx, c.before); err != nil {
		return nil, err
	}
	if c.ledger, err = w.completeSnapshot(ctx, atStart, c.after); err != nil {
		return nil, err
	}
	if c.stashed, err = w.stashedPaths(ctx, c, appliesStash); err != nil {
		return nil, err
	}
	if err = w.findEdits(ctx, c); err != nil {
		return nil, err
	}
	if err = w.findCopies(ctx, c); err != nil {
		return nil, err
	}
	return c, w.findCommits(ctx, c)
}

func (w *worktree) findEdits(ctx context.Context, c *command) error {
	// After a checkout or a commit, a file that was clean started from the new HEAD.
	// After a reset it did not: the files keep what the dropped commits had.
	checkedOut, err := w.repo.Contains(ctx, c.after.Head.Commit, c.before.Head.Commit)
	if err != nil {
		return err
	}
	checkedOut = checkedOut || c.before.Head.Branch != c.after.Head.Branch

	paths := ledger.ByPath[ledger.DirtyFile]{}
	maps.Copy(paths, c.before.Dirty)
	maps.Copy(paths, c.after.Dirty)
	for _, path := range paths.Paths() {
		now, dirty := c.after.Dirty[path]
		if !dirty {
			if now.Image, err = w.capture(ctx, path, paths[path].Image, ledger.LargestImage); err != nil {
				return err
			}
		}
		e, changed := editSince(c.before, path, now.Image)
		if !changed {
			continue
		}
		if e.after.Exists() && e.after.Digest == "" {
			if e.after, err = w.capture(ctx, path, ledger.Image{}, ledger.LargestImage); err != nil {
				return err
			}
		}
		if e.head.Branch = c.after.Head.Branch; e.before == nil && checkedOut {
			e.head = c.after.Head
		}
		if c.stashed[path] {
			e.mixed = "it was restored from a stash"
		}
		c.edits = append(c.edits, e)
	}
	return nil
}

// editSince compares a file that is or was dirty with a snapshot.
func editSince(snapshot *ledger.Snapshot, path string, now ledger.Image) (e edit, changed bool) {
	e = edit{path: path, head: snapshot.Head, after: now}
	if file, dirty := snapshot.Dirty[path]; dirty {
		e.before = &file.Image
		return e, !file.Image.Same(now)
	}
	if !snapshot.WasIgnored(path) {
		return e, true
	}
	e.mixed = "it was ignored before the turn"
	if before, listed := snapshot.Ignored[path]; listed {
		return e, !before.Same(now)
	}
	return e, now.Stamp.Changed >= snapshot.Taken.UnixNano()
}

// stashedPaths lists the files of the stashes that are gone, or of all if the command applies one.
func (w *worktree) stashedPaths(ctx context.Context, c *command, appliesStash bool) (map[string]bool, error) {
	stashes := c.before.Stashes
	if !appliesStash && len(stashes) > 0 && c.after.Refs[stashRef] != "" {
		left, err := w.repo.Reflog(ctx, stashRef, 2*maxStashes)
		if err != nil {
			return nil, err
		}
		stashes = slices.DeleteFunc(slices.Clone(stashes), func(id git.ID) bool { return slices.Contains(git.IDs(left), id) })
	}
	stashed := map[string]bool{}
	for _, stash := range stashes {
		paths, err := w.repo.StashedPaths(ctx, stash)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			stashed[path] = true
		}
	}
	return stashed, nil
}

func (w *worktree) claimCommand(l *ledger.Ledger, call *ledger.Call, c *command) {
	turn := l.Turns[call.Turn]
	turn.State = ledger.Open
	for _, e := range c.edits {
		if explained, ok := call.Explained[e.path]; ok && explained.Same(e.after) {
			continue
		}
		writers := w.writers(l, e.path, e.after)
		if slices.ContainsFunc(writers, func(other *ledger.Call) bool {
			return other.Kind == ledger.FileCall && l.Turns[other.Turn].Session != turn.Session
		}) {
			continue // It belongs to the session whose tool named it.
		}
		claim := w.claim(l, call, e)
		for _, other := range writers {
			claim.Join(other.Turn)
		}
		for _, author := range c.copied[e.path] {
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
			claim.Head.Branch = c.after.Head.Branch
		}
		before, wasDirty := c.before.Dirty[path]
		if now := c.after.Dirty[path]; now.Index != now.Head && (!wasDirty || now.Index != before.Index) {
			claim.Staged = &now.Index
		}
	}
	maps.DeleteFunc(l.Withheld, func(path string, _ *ledger.Hold) bool { _, dirty := c.after.Dirty[path]; return !dirty })
	recordAgentCommits(l, call, c.commits)
}
