package claims

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// OwnerIDs lists a claim's turns.
func OwnerIDs(claim *ledger.Claim) []ledger.TurnID {
	ids := make([]ledger.TurnID, len(claim.Owners))
	for i, owner := range claim.Owners {
		ids[i] = owner.Turn
	}
	return ids
}

// TurnIDs returns the turns' ids.
func TurnIDs(turns []*ledger.Turn) []ledger.TurnID {
	ids := make([]ledger.TurnID, len(turns))
	for i, turn := range turns {
		ids[i] = turn.ID
	}
	return ids
}

// Listeners returns the sessions that hear about the turns.
func Listeners(l *ledger.Ledger, turns []ledger.TurnID) []ledger.SessionKey {
	var listeners []ledger.SessionKey
	for _, id := range turns {
		if turn := l.Turns[id]; turn != nil {
			listeners = lists.AppendNew(listeners, turn.Listener)
		}
	}
	return listeners
}

// IsNew reports whether a claim's file did not exist before its first edit.
func IsNew(claim *ledger.Claim, head git.Entry) bool {
	return !head.Exists() && claim.After.Exists() && (claim.Before == nil || claim.Before.Size == 0)
}

// WaitingFor names the sessions that have unfinished work in a claim, which a commit of it would publish.
// The digests are those of the file as HEAD has it.
func WaitingFor(l *ledger.Ledger, claim *ledger.Claim, inHead []git.ID) []string {
	var sessions []string
	for _, owner := range claim.Owners {
		turn := l.Turns[owner.Turn]
		committedByHand := owner.Left != "" && slices.Contains(inHead, owner.Left)
		if turn.State == ledger.Open || turn.State == ledger.Unfinished && !committedByHand {
			sessions = lists.AppendNew(sessions, turn.Name)
		}
	}
	return sessions
}

// FilesByTurn lists each turn's claimed files, in order.
func FilesByTurn(l *ledger.Ledger) map[ledger.TurnID][]string {
	files := map[ledger.TurnID][]string{}
	for _, path := range l.Claims.Paths() {
		for _, owner := range l.Claims[path].Owners {
			files[owner.Turn] = append(files[owner.Turn], path)
		}
	}
	return files
}
