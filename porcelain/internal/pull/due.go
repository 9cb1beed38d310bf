package pull

import (
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Need is what a session has yet to do about a worktree's freshness in this turn.
type Need int

// The needs. A fetch is followed by a move, if it brings anything.
const (
	Nothing Need = iota
	Move
	Fetch
)

// Clock is the time as a pull sees it.
type Clock struct {
	// TurnsEnded is the session's count.
	TurnsEnded int
	// Quiet is how long ago a fetch or push reached the remote, and Every how long that may be.
	Quiet, Every time.Duration
}

// A clock that has been set back says nothing about the last fetch.
func (c Clock) stale() bool { return c.Quiet >= c.Every || c.Quiet < 0 }

// Due allows each turn one fetch and one try at moving the files.
func Due(visit ledger.Visit, now Clock) Need {
	untried := now.TurnsEnded >= visit.NextTry
	switch {
	case untried && (!visit.Fetched || now.stale()):
		return Fetch
	case visit.Arrived, untried && visit.Behind:
		return Move
	}
	return Nothing
}

// Outdated reports whether a session's first prompt has come so long after its start that the fetch made then no longer counts.
func Outdated(visit ledger.Visit, now Clock) bool {
	return visit.Fetched && now.TurnsEnded == 0 && now.Quiet >= max(now.Every, time.Minute)
}
