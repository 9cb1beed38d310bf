package claims

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// End records that a turn is over. Calls that still await their after-event stop counting as running.
func (b *Book) End(id ledger.TurnID, state ledger.TurnState) {
	EndCalls(b.Ledger, id)
	b.DropPresumptions()
	if turn := b.Turns[id]; turn != nil {
		turn.State, turn.Ended = state, b.Now
	}
}

// HasWork reports whether a turn has changed a file or made a commit.
func HasWork(l *ledger.Ledger, id ledger.TurnID) bool {
	for _, claim := range l.Claims {
		if claim.OwnedBy(id) {
			return true
		}
	}
	return slices.ContainsFunc(l.Commits, func(commit *ledger.Commit) bool { return slices.Contains(commit.Turns, id) })
}

// TakeOverOrphans lets finished turns go ahead with the files that they have edited after an orphan:
// an unfinished turn whose session is over, and will never finish it.
func TakeOverOrphans(l *ledger.Ledger, orphans []ledger.TurnID) {
	for _, claim := range l.Claims {
		editedSince := false
		for _, id := range slices.Backward(OwnerIDs(claim)) {
			if editedSince && slices.Contains(orphans, id) {
				claim.Release(id)
			}
			editedSince = editedSince || l.Turns[id].State == ledger.Finished
		}
	}
}

// SplitOff moves an open turn's work so far to a finished one, and leaves it open.
func SplitOff(l *ledger.Ledger, open ledger.TurnID, finished *ledger.Turn) {
	l.Turns[finished.ID] = finished
	handOver(l, func(id ledger.TurnID) bool { return id == open }, finished.ID)
}

// Adopt hands the unfinished work of a session's earlier turns to a later one, if that has work of its own.
func Adopt(l *ledger.Ledger, turn *ledger.Turn) {
	if HasWork(l, turn.ID) {
		handOver(l, func(id ledger.TurnID) bool {
			return l.Turns[id].Session == turn.Session && l.Turns[id].State == ledger.Unfinished
		}, turn.ID)
	}
}

func handOver(l *ledger.Ledger, from func(ledger.TurnID) bool, to ledger.TurnID) {
	for _, claim := range l.Claims {
		if slices.ContainsFunc(OwnerIDs(claim), from) {
			claim.Release(slices.DeleteFunc(OwnerIDs(claim), func(id ledger.TurnID) bool { return !from(id) })...)
			claim.Join(to)
		}
	}
	for _, commit := range l.Commits {
		if slices.ContainsFunc(commit.Turns, from) {
			commit.Turns = lists.AppendNew(slices.DeleteFunc(commit.Turns, from), to)
		}
	}
}

// Abandon marks an open turn as unfinished, unless it has been told to finish.
func (b *Book) Abandon(id ledger.TurnID) {
	watch := FindCall(b.Ledger, WatchID(id))
	toldToFinish := watch != nil && !watch.Finishing.IsZero()
	if turn := b.Turns[id]; turn != nil && turn.State == ledger.Open && !toldToFinish {
		b.End(id, ledger.Unfinished)
	}
}
