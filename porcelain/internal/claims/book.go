// Package claims decides which turn owns a change, and which work is queued. It does no
// I/O: its rules work on a ledger that the caller has read, and will write.
package claims

import (
	"cmp"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Book is a ledger at one moment, with the snapshots of its calls. It decides whose a change is.
type Book struct {
	*ledger.Ledger
	Now time.Time
	// SnapshotOf returns nil for a call whose snapshot is not stored yet, and which has thus not started.
	SnapshotOf func(*ledger.Call) *ledger.Snapshot
	// Released collects the work that has turned out to be a person's, for the caller to report.
	Released []Release
}

// Release is queued work that a person has taken over.
type Release struct {
	Paths     []string
	Listeners []ledger.SessionKey
}

// Edit is a change to one file that a call has made.
type Edit struct {
	Path string
	// Head is the commit that the edit started from, and the branch that it is meant for.
	Head git.Head
	// Before is nil if the file was as in Head's commit.
	Before *ledger.Image
	After  ledger.Image
	// Mixed says why the change cannot be told from a person's, if so.
	Mixed string
	// CopyOf is the file, not of a turn's making, that the content is from.
	CopyOf string
	// Authors are the other turns whose work the edit has copied or uncommitted.
	Authors []ledger.TurnID
	// Restarts is true if the edit took back a commit, so that all that differs from Head is the turns' work.
	Restarts bool
	// Trail is set for a command's edit.
	Trail *ledger.Trail
}

// Claim gives a file to a call's turn, beside the turns whose uncommitted work is in it already.
func (b *Book) Claim(call *ledger.Call, e Edit) *ledger.Claim {
	found := e.Before
	if explained, ok := call.Explained[e.Path]; ok {
		found = &explained
	}
	claim := b.Claims[e.Path]
	switch {
	case claim == nil || !b.continues(e.Path, claim, found):
		// A conflict outlasts a commit or a revert of its markers.
		claim = &ledger.Claim{Head: e.Head, Before: e.Before, ByCommand: true, Unnamed: true, Conflict: ConflictAfterEdit(claim)}
		b.Claims[e.Path] = claim
		b.markTouched(e.Path, found)
	case call.Touched[e.Path]:
		// The claim's before-image has this call's lines in it, as if they were a person's.
		claim.Before, claim.Head.Commit = e.Before, e.Head.Commit
	case found != nil && !found.Same(claim.After) && !call.Doubted[e.Path] && !e.Restarts && found.Mode != git.Gitlink:
		b.doubt(e.Path, claim, *found)
	}
	if e.Restarts {
		claim.Before, claim.Head = nil, e.Head
	}
	if claim.Hold != nil {
		claim.Hold.At = git.Head{}
	}
	claim.CopyOf, claim.Trail = cmp.Or(ledger.Path(e.CopyOf), claim.CopyOf), JoinTrails(claim.Trail, e.Trail)
	for _, author := range e.Authors {
		if b.Turns[author] != nil && !claim.OwnedBy(author) {
			claim.Owners = append(claim.Owners, ledger.Owner{Turn: author})
		}
	}
	claim.After, claim.Refused, claim.Mixed = e.After, "", cmp.Or(e.Mixed, claim.Mixed)
	claim.Conflict = ConflictAfterEdit(claim)
	claim.ByCommand, claim.Named = (claim.ByCommand || claim.Conflict == ledger.InConflict) && call.Kind == ledger.ShellCall, false
	claim.Unnamed = claim.Unnamed && call.Kind != ledger.FileCall && !call.Reach.Covers(e.Path)
	claim.Join(call.Turn)
	MarkAccountedFor(b.Ledger, e.Path, e.After)
	return claim
}

// doubt holds a file that changed between two edits, in a way that could not be settled before the second.
// If a running call may have made that change, the hold lasts only until the call returns and vouches for it.
func (b *Book) doubt(path string, claim *ledger.Claim, found ledger.Image) {
	writers := b.Writers(path, found)
	if len(writers) == 0 {
		claim.Mixed = cmp.Or(claim.Mixed, hold.ChangedDuringTurn)
		return
	}
	claim.Mixed = cmp.Or(claim.Mixed, hold.DuringUnansweredCall)
	for _, writer := range writers {
		writer.Doubted[path] = true
	}
	presume(claim, writers, found)
}

// Vouch lifts the doubt about a file that a call has turned out to have changed.
func (b *Book) Vouch(call *ledger.Call, path string) {
	if claim := b.Claims[path]; claim != nil && call.Doubted[path] && claim.Mixed == hold.DuringUnansweredCall {
		claim.Mixed = ""
	}
}

// continues reports whether a new edit found the file as an earlier claim left it.
func (b *Book) continues(path string, claim *ledger.Claim, found *ledger.Image) bool {
	switch {
	case b.HasOpenOwner(claim):
		return true
	case found == nil:
		return false // Someone has committed or reverted it.
	case !found.Same(claim.After) && !KeepInConflict(claim, *found):
		b.ReleaseToPerson([]string{path})
		return false
	}
	// What a lone call by hand left unfinished has no next turn to wait for.
	return slices.ContainsFunc(claim.Owners, func(owner ledger.Owner) bool {
		turn := b.Turns[owner.Turn]
		return !turn.Solo || turn.State == ledger.Finished
	})
}

// markTouched tells the commands in progress that a file had changed before another call's
// edit. That change becomes theirs with their after-event, and stays a person's without one.
func (b *Book) markTouched(path string, found *ledger.Image) {
	for _, call := range b.Calls {
		if found == nil || call.Kind == ledger.FileCall || !b.mayHaveWritten(call, path, *found) {
			continue
		}
		if snapshot := b.SnapshotOf(call); snapshot != nil && found.Stamp.Changed >= snapshot.Taken.UnixNano() {
			call.Touched[path] = true
		}
	}
}

// ReleaseToPerson drops the claims on files that a person has changed since their turns.
// The other name of a rename goes too, but for any work that another turn has there.
func (b *Book) ReleaseToPerson(paths []string) {
	var turns []ledger.TurnID
	released := slices.Clone(paths)
	for _, path := range paths {
		claim := b.Claims[path]
		if claim == nil {
			continue
		}
		turns = lists.AppendNew(turns, OwnerIDs(claim)...)
		delete(b.Claims, path)
		other := string(claim.Partner)
		if partner := b.Claims[other]; partner != nil {
			partner.Partner = ""
			partner.Release(TurnIDs(b.OwnersIn(claim, ledger.Finished, ledger.Unfinished))...)
			if len(partner.Owners) == 0 {
				delete(b.Claims, other)
				released = lists.AppendNew(released, other)
			}
		}
	}
	b.Released = append(b.Released, Release{released, Listeners(b.Ledger, turns)})
}

// ReleaseUndone lets go of an open turn's files that are back as they were.
func (b *Book) ReleaseUndone(id ledger.TurnID, head git.Head) {
	if turn := b.Turns[id]; turn == nil || turn.State != ledger.Open {
		return
	}
	for _, claim := range b.Claims {
		undone := claim.Before != nil && claim.Before.Same(claim.After) && claim.Head == head
		if undone && !claim.Whole && claim.Staged == nil && hasEdited(claim, id) {
			claim.Release(id)
		}
	}
}

func hasEdited(claim *ledger.Claim, id ledger.TurnID) bool {
	return slices.ContainsFunc(claim.Owners, func(o ledger.Owner) bool { return o.Turn == id && o.Presumed == "" })
}

// Writers returns the running calls that may have made a file what it now is.
func (b *Book) Writers(path string, now ledger.Image) []*ledger.Call {
	return slices.DeleteFunc(slices.Clone(b.Calls), func(call *ledger.Call) bool {
		return !Running(call, b.Now) || !b.mayHaveWritten(call, path, now)
	})
}

// AsFound returns a file as it was before a running call wrote to it, which that call has yet to claim.
// It returns nil if the file was then as in HEAD.
func (b *Book) AsFound(path string, now ledger.Image) *ledger.Image {
	writers := b.Writers(path, now)
	if len(writers) == 0 {
		return &now
	}
	found, _ := b.foundBy(writers[0], path)
	return found
}

func (b *Book) mayHaveWritten(call *ledger.Call, path string, now ledger.Image) bool {
	found, covered := b.foundBy(call, path)
	return covered && (found == nil || !found.Same(now)) && (call.Kind == ledger.FileCall || Whose(EvidenceOf(b.Ledger, call, path)).Author == Turn)
}

// foundBy returns the state that a call's changes to a file start from, or nil if that is HEAD's.
// A call does not cover a file that its tool has not named, or any before it has started.
func (b *Book) foundBy(call *ledger.Call, path string) (found *ledger.Image, covered bool) {
	if explained, ok := call.Explained[path]; ok {
		return &explained, true
	}
	if call.Kind == ledger.FileCall {
		before, named := call.Before[path]
		return &before, named
	}
	snapshot := b.SnapshotOf(call)
	if snapshot == nil {
		return nil, false
	}
	if before, dirty := snapshot.Dirty[path]; dirty {
		return &before.Image, true
	}
	return nil, true
}
