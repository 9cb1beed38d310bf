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
		claim := b.Claim(call, e)
		for _, other := range writers {
			if !claim.OwnedBy(other.Turn) {
				claim.Owners = append(claim.Owners, ledger.Owner{Turn: other.Turn, Left: e.After.Digest, Presumed: other.ID})
				other.Presumed = true
			}
		}
	}
	b.Confirm(call)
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
