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
		var heir *ledger.Turn
		for _, id := range slices.Backward(OwnerIDs(claim)) {
			if heir != nil && slices.Contains(orphans, id) {
				claim.Release(id)
				answerFor(l, heir, id)
			}
			if l.Turns[id].State == ledger.Finished {
				heir = l.Turns[id]
			}
		}
	}
}

// SplitOff moves an open turn's work so far to a finished one, and leaves it open.
func SplitOff(l *ledger.Ledger, open ledger.TurnID, finished *ledger.Turn) {
	l.Turns[finished.ID] = finished
	HandOver(l, []ledger.TurnID{open}, finished)
	l.Turns[open].Joined = nil
}

// CutShort lists the unfinished turns of a session, and of its sub-agents.
func CutShort(l *ledger.Ledger, session ledger.SessionKey) (turns []*ledger.Turn) {
	for _, turn := range l.Turns {
		if turn.State == ledger.Unfinished && (turn.Session == session || turn.Listener == session) {
			turns = append(turns, turn)
		}
	}
	return turns
}

// Footprint is what a turn has done to files.
type Footprint struct {
	Paths map[string]bool
	// Deletes is true if it has removed a file that it has not renamed.
	Deletes bool
}

// Steered picks the unfinished turns whose work joins a turn's: those with a file in common, if they delete none.
// People interrupt to steer, and to stop, and only an edit of the same file shows which it was.
func Steered(later Footprint, unfinished map[ledger.TurnID]Footprint) (joining []ledger.TurnID) {
	for reached := []Footprint{later}; len(reached) > 0; reached = reached[1:] {
		for id, earlier := range unfinished {
			if !earlier.Deletes && !slices.Contains(joining, id) && earlier.overlaps(reached[0]) {
				joining, reached = append(joining, id), append(reached, earlier)
			}
		}
	}
	return joining
}

func (f Footprint) overlaps(other Footprint) bool {
	for path := range f.Paths {
		if other.Paths[path] {
			return true
		}
	}
	return false
}

// HandOver gives all the work of some turns to another.
func HandOver(l *ledger.Ledger, from []ledger.TurnID, to *ledger.Turn) {
	if len(from) == 0 {
		return
	}
	isFrom := func(id ledger.TurnID) bool { return slices.Contains(from, id) }
	for _, claim := range l.Claims {
		if slices.ContainsFunc(OwnerIDs(claim), isFrom) {
			claim.Release(from...)
			claim.Join(to.ID)
		}
	}
	for _, commit := range l.Commits {
		if slices.ContainsFunc(commit.Turns, isFrom) {
			commit.Turns = lists.AppendNew(slices.DeleteFunc(commit.Turns, isFrom), to.ID)
		}
	}
	answerFor(l, to, from...)
}

// answerFor lets whatever some turns have destroyed count against the one that takes their work.
func answerFor(l *ledger.Ledger, heir *ledger.Turn, turns ...ledger.TurnID) {
	for _, id := range turns {
		if turn := l.Turns[id]; turn != nil {
			heir.Joined, heir.Kept = lists.AppendNew(heir.Joined, turn.Records()...), lists.AppendNew(heir.Kept, turn.Kept...)
		}
	}
}

// Keep takes a person's word that a turn is wanted, whatever it has destroyed.
func Keep(turn *ledger.Turn) { turn.Kept = turn.Records() }

// FinishLate takes an unfinished turn for finished. It counts as ending with its session's last, since what has waited for it must land with it.
func FinishLate(l *ledger.Ledger, turn *ledger.Turn) {
	for _, other := range l.Turns {
		if other.Listener == turn.Listener && other.State == ledger.Finished && other.Ended.After(turn.Ended) {
			turn.Ended = other.Ended
		}
	}
	turn.State = ledger.Finished
}

// Abandon marks an open turn as unfinished, unless it has been told to finish.
func (b *Book) Abandon(id ledger.TurnID) {
	watch := FindCall(b.Ledger, WatchID(id))
	toldToFinish := watch != nil && !watch.Finishing.IsZero()
	if turn := b.Turns[id]; turn != nil && turn.State == ledger.Open && !toldToFinish {
		b.End(id, ledger.Unfinished)
	}
}
