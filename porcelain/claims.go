package porcelain

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A call with no after-event stops counting as running after this long.
const longestCall = 10 * time.Minute

// edit is a change to one file that a call has made.
type edit struct {
	path string
	head git.Head
	// before is nil if the file was as in head's commit.
	before *ledger.Image
	after  ledger.Image
	// mixed says why the change cannot be told from a person's, if so.
	mixed string
}

// claim gives a file to turn, beside the turns whose uncommitted work is in it already.
func (w *worktree) claim(l *ledger.Ledger, call *ledger.Call, e edit) *ledger.Claim {
	found := e.before
	if explained, ok := call.Explained[e.path]; ok {
		found = &explained
	}
	claim := l.Claims[e.path]
	if claim != nil && !w.stillHolds(l, e.path, claim, found) {
		claim = nil
	}
	if claim == nil {
		claim = &ledger.Claim{Head: e.head, Before: e.before}
		claim.Head.Branch = w.workBranch(e.head)
		l.Claims[e.path] = claim
		w.markTouched(l, e.path, found)
	} else if call.Touched[e.path] {
		// The claim's before-image has this call's lines in it, as if they were a person's.
		claim.Before, claim.Head.Commit = e.before, e.head.Commit
	}
	if e.mixed != "" {
		claim.Mixed = e.mixed
	}
	if claim.Hold != nil {
		claim.Hold.At = git.Head{}
	}
	claim.After, claim.Refused = e.after, ""
	claim.Join(call.Turn)
	explain(l, e.path, e.after)
	return claim
}

// workBranch is the branch that an edit is meant for, even while a rebase has detached HEAD.
func (w *worktree) workBranch(head git.Head) string {
	if head.Branch == "" {
		return w.repo.ReturnsTo()
	}
	return head.Branch
}

// markTouched tells the commands in progress that a file had changed before another call's
// edit. That change becomes theirs with their after-event, and stays a person's without one.
func (w *worktree) markTouched(l *ledger.Ledger, path string, found *ledger.Image) {
	for _, call := range l.Calls {
		if found == nil || call.Kind == ledger.FileCall || !w.mayHaveWritten(call, path, *found) {
			continue
		}
		if snapshot, err := w.snapshot(call.Snapshot); err == nil && found.Stamp.Changed >= snapshot.Taken.UnixNano() {
			call.Touched[path] = true
		}
	}
}

// stillHolds reports whether a claim describes the file that a new edit found.
func (w *worktree) stillHolds(l *ledger.Ledger, path string, claim *ledger.Claim, found *ledger.Image) bool {
	switch {
	case len(l.OwnersIn(claim, ledger.Open)) > 0:
		return true
	case found == nil:
		return false // Someone has committed or reverted it.
	case !found.Same(claim.After):
		w.giveUp(l, []string{path})
		return false
	}
	// What a lone call by hand left unfinished has no next turn to wait for.
	return slices.ContainsFunc(claim.Owners, func(owner ledger.Owner) bool {
		turn := l.Turns[owner.Turn]
		return !turn.Solo || turn.State == ledger.Finished
	})
}

// giveUp drops the claims on files that a person has changed since their turns, and says so.
func (w *worktree) giveUp(l *ledger.Ledger, paths []string) {
	var turns []ledger.TurnID
	for _, path := range slices.Clone(paths) {
		if partner := string(l.Claims[path].Partner); l.Claims[partner] != nil {
			paths = appendNew(paths, partner)
		}
	}
	for _, path := range paths {
		turns = appendNew(turns, ownerIDs(l.Claims[path])...)
		delete(l.Claims, path)
	}
	text := "someone has changed or reverted " + list(paths) + " since the turn, so that work is theirs now, and is no longer queued"
	if present := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { _, err := os.Lstat(w.file(path)); return err != nil }); len(present) > 0 {
		text += "\nhint: to commit it whole, run: " + w.hint("commit-turn "+pathArguments(present))
	}
	w.tell(Notice, listenersOf(l, turns), "", "%s", text)
}

func ownerIDs(claim *ledger.Claim) []ledger.TurnID {
	ids := make([]ledger.TurnID, len(claim.Owners))
	for i, owner := range claim.Owners {
		ids[i] = owner.Turn
	}
	return ids
}

// explain tells the calls in progress that a file's present state is accounted for.
func explain(l *ledger.Ledger, path string, image ledger.Image) {
	for _, call := range l.Calls {
		if _, named := call.Before[path]; named || call.Kind != ledger.FileCall {
			call.Explained[path] = image
		}
	}
}

// writers returns the running calls that may have made a file what it now is.
func (w *worktree) writers(l *ledger.Ledger, path string, now ledger.Image) []*ledger.Call {
	return slices.DeleteFunc(slices.Clone(l.Calls), func(call *ledger.Call) bool {
		return !running(call) || !w.mayHaveWritten(call, path, now)
	})
}

func running(call *ledger.Call) bool {
	return call.Kind != ledger.WatchCall && !call.Over && time.Since(call.Started) < longestCall
}

func (w *worktree) mayHaveWritten(call *ledger.Call, path string, now ledger.Image) bool {
	if explained, ok := call.Explained[path]; ok {
		return !explained.Same(now)
	}
	if call.Kind == ledger.FileCall {
		before, named := call.Before[path]
		return named && !before.Same(now)
	}
	// Until its snapshot is stored, a command has not been started.
	snapshot, err := w.snapshot(call.Snapshot)
	if err != nil {
		return false
	}
	before, dirty := snapshot.Dirty[path]
	return !dirty || !before.Image.Same(now)
}

// openCall registers a call of the job's turn.
func (w *worktree) openCall(l *ledger.Ledger, call *ledger.Call) {
	call.Turn, call.Started = w.openTurn(l).ID, time.Now()
	l.Calls = append(l.Calls, call)
}

func (w *worktree) openTurn(l *ledger.Ledger) *ledger.Turn {
	turn := w.turn
	l.Turns[turn.ID] = &turn
	return &turn
}

// findCall returns the newest call with this id. Where a host has no call ids,
// an older one with the same input was denied.
func findCall(l *ledger.Ledger, id string) *ledger.Call {
	for _, call := range slices.Backward(l.Calls) {
		if call.ID == id {
			return call
		}
	}
	return nil
}

func takeCall(l *ledger.Ledger, id string) *ledger.Call {
	call := findCall(l, id)
	l.Calls = slices.DeleteFunc(l.Calls, func(other *ledger.Call) bool { return other == call })
	return call
}

func (w *worktree) forgetCall(ctx context.Context, id string) error {
	if !w.store.Exists() {
		return nil
	}
	return w.update(ctx, func(l *ledger.Ledger) { takeCall(l, id) })
}
