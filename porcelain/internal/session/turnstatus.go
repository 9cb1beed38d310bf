package session

import (
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// TurnStatus is what the session index says of a turn that a ledger has.
type TurnStatus struct {
	State ledger.TurnState
	// Seen is the time of the session's last event.
	Seen time.Time
	// Over is true if the session, or the one above it, has ended or fallen silent.
	Over bool
}

// StatusOf looks a turn up in its session. It reports false if the index cannot be read.
func StatusOf(state *ledger.State, turn *ledger.Turn, now time.Time) (TurnStatus, bool) {
	own, ownErr := state.Session(turn.Session)
	top, topErr := state.Session(turn.Listener)
	if ownErr != nil || topErr != nil {
		return TurnStatus{}, false
	}
	return status(own, top, turn.ID, now), true
}

func status(own, top *ledger.Session, id ledger.TurnID, now time.Time) TurnStatus {
	outlivedParent := top.Ended && top.Seen.After(own.Seen)
	s := TurnStatus{State: ledger.Unfinished, Seen: own.Seen, Over: own.Ended || outlivedParent || now.Sub(own.Seen) > SilenceLimit}
	for _, turn := range own.Turns {
		switch {
		case turn.ID != id:
		case turn.Open && !s.Over:
			s.State = ledger.Open
		case !turn.Open && turn.Finished:
			s.State = ledger.Finished
		}
	}
	return s
}
