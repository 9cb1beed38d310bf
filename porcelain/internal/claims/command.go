package claims

import (
	"cmp"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ClaimCommand gives a command's edits to its turn. A change that another session's
// file tool has named is that session's. One that other commands may have made is theirs too.
func (b *Book) ClaimCommand(call *ledger.Call, edits []Edit) {
	session := b.Turns[call.Turn].Session
	for _, e := range edits {
		b.Vouch(call, e.Path)
		explained, known := call.Explained[e.Path]
		if accountedFor := known && explained.Same(e.After) && !call.Touched[e.Path]; accountedFor && !e.Restarts {
			continue
		}
		writers := b.Writers(e.Path, e.After)
		if slices.ContainsFunc(writers, func(other *ledger.Call) bool {
			return other.Kind == ledger.FileCall && b.Turns[other.Turn].Session != session
		}) {
			continue
		}
		presume(b.Claim(call, e), writers, e.After)
	}
	b.Confirm(call)
}

// presume makes the turns of running calls owners of a file that those may have changed.
func presume(claim *ledger.Claim, writers []*ledger.Call, file ledger.Image) {
	for _, other := range writers {
		if !claim.OwnedBy(other.Turn) {
			claim.Owners = append(claim.Owners, ledger.Owner{Turn: other.Turn, Left: file.Digest, Presumed: other.ID})
			other.Presumed = true
		}
	}
}

// AccountsFor reports whether a change that is not a command's has been claimed by another call, or may yet be.
func (b *Book) AccountsFor(call *ledger.Call, e Edit) bool {
	explained, known := call.Explained[e.Path]
	claim := b.Claims[e.Path]
	byFormatter := claim != nil && claim.Owners[len(claim.Owners)-1].Left == e.After.Digest
	return known && explained.Same(e.After) || byFormatter || len(b.Writers(e.Path, e.After)) > 0
}

// UnnamedFirst sorts a commit's files for its note. Those that no call named are the ones to look at.
func UnnamedFirst(l *ledger.Ledger, paths []string) []string {
	isNamed := func(path string) bool { return l.Claims[path] == nil || !l.Claims[path].Unnamed }
	return lists.AppendNew(slices.DeleteFunc(slices.Clone(paths), isNamed), paths...)
}

// Confirm makes a turn a full owner of what changed during a call of its that has now returned.
func (b *Book) Confirm(call *ledger.Call) {
	for _, claim := range b.Claims {
		for i, owner := range claim.Owners {
			if owner.Presumed == call.ID {
				claim.Owners[i].Presumed = ""
			}
		}
	}
}

// DropPresumptions takes turns off the claims that they were given only because a call
// of theirs was running, once that call has ended with no after-event.
func (b *Book) DropPresumptions() {
	for _, claim := range b.Claims {
		claim.Owners = slices.DeleteFunc(claim.Owners, func(owner ledger.Owner) bool {
			if owner.Presumed == "" {
				return false
			}
			call := FindCall(b.Ledger, owner.Presumed)
			return call == nil || call.Returned.IsZero() && !Running(call, b.Now)
		})
	}
}

// JoinTrails returns a trail with all that is in two others. It is nil if both are.
func JoinTrails(a, b *ledger.Trail) *ledger.Trail {
	if a == nil && b == nil {
		return nil
	}
	a, b = cmp.Or(a, &ledger.Trail{}), cmp.Or(b, &ledger.Trail{})
	return &ledger.Trail{
		ByGit:    a.ByGit || b.ByGit,
		Fleeting: lists.AppendNew(slices.Clone(a.Fleeting), b.Fleeting...),
		Stashed:  lists.AppendNew(slices.Clone(a.Stashed), b.Stashed...),
	}
}
