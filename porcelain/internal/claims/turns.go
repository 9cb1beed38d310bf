package claims

import (
	"slices"
	"time"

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

// Adopt hands the unfinished work of a session's earlier turns to turn.
func Adopt(l *ledger.Ledger, turn *ledger.Turn) {
	earlier := func(id ledger.TurnID) bool {
		return l.Turns[id].Session == turn.Session && l.Turns[id].State == ledger.Unfinished
	}
	for _, claim := range l.Claims {
		if adopted := slices.DeleteFunc(OwnerIDs(claim), func(id ledger.TurnID) bool { return !earlier(id) }); len(adopted) > 0 {
			claim.Release(adopted...)
			claim.Join(turn.ID)
		}
	}
	for _, commit := range l.Commits {
		if slices.ContainsFunc(commit.Turns, earlier) {
			commit.Turns = lists.AppendNew(slices.DeleteFunc(commit.Turns, earlier), turn.ID)
		}
	}
}

// Abandon marks an open turn as unfinished, unless it has been told to finish.
func Abandon(l *ledger.Ledger, id ledger.TurnID, now time.Time) {
	if watch := FindCall(l, WatchID(id)); watch != nil && !watch.Finishing.IsZero() {
		return
	}
	EndCalls(l, id)
	if turn := l.Turns[id]; turn != nil && turn.State == ledger.Open {
		turn.State, turn.Ended = ledger.Unfinished, now
	}
}

// IsNew reports whether a claim's file did not exist before its first edit.
func IsNew(claim *ledger.Claim, head git.Entry) bool {
	return !head.Exists() && claim.After.Exists() && (claim.Before == nil || claim.Before.Size == 0)
}

// WaitingFor names the sessions that have unfinished work in a claim, which a commit of it would publish.
func WaitingFor(l *ledger.Ledger, claim *ledger.Claim, inHead git.Entry) []string {
	var sessions []string
	for _, owner := range claim.Owners {
		turn := l.Turns[owner.Turn]
		committedByHand := owner.Left != "" && owner.Left == inHead.ID
		if turn.State == ledger.Open || turn.State == ledger.Unfinished && !committedByHand {
			sessions = lists.AppendNew(sessions, turn.Name)
		}
	}
	return sessions
}
