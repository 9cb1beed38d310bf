package claims

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// IsOwn reports whether all that a claim knows of its file is one session's work, which nobody else has to decide on.
func IsOwn(l *ledger.Ledger, claim *ledger.Claim, listener ledger.SessionKey, now ledger.Image) bool {
	isOthers := func(owner ledger.Owner) bool { return l.Turns[owner.Turn].Listener != listener }
	isPersonsToLift := claim.Hold != nil && hold.Reason(claim.Hold.Reason).IsPersonsToLift()
	return now.Same(claim.After) && claim.Mixed == "" && claim.CopyOf == "" && !isPersonsToLift && !slices.ContainsFunc(claim.Owners, isOthers)
}

// IsOwnArtifact reports whether a file is as a session's command left it. The record is nil if it was never withheld.
func IsOwnArtifact(record *ledger.Hold, listener ledger.SessionKey, now ledger.Image) bool {
	return record != nil && hold.Reason(record.Reason) == hold.Artifact && slices.Contains(record.Told, listener) && now.Stamp.Changed < record.Tried.UnixNano()
}

// TakeOver makes a turn a claim's only owner.
func TakeOver(l *ledger.Ledger, claim *ledger.Claim, turn *ledger.Turn) {
	answerFor(l, turn, OwnerIDs(claim)...)
	claim.Owners, claim.Hold = nil, nil
	claim.Join(turn.ID)
}
