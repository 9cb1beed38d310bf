package ledger

import (
	"errors"
	"maps"
	"slices"
	"time"
)

const (
	// Enough pushed commits for `undo` to know its own.
	keptPushedCommits = 20
	keptCommits       = 1000
	keptRetired       = 50
	// A branch that is never pushed would otherwise keep a turn for every commit.
	keptLocalTurns   = 50
	keptFor          = 7 * 24 * time.Hour
	latestAfterEvent = time.Minute
)

func (l *Ledger) allocate() {
	allocate(&l.Turns)
	allocate(&l.Claims)
	allocate(&l.Withheld)
	allocate(&l.Removed)
	allocate(&l.Deleted)
	allocate(&l.Rewritten)
	for _, call := range l.Calls {
		allocate(&call.Explained)
		allocate(&call.Touched)
		allocate(&call.Doubted)
	}
}

func allocate[M ~map[K]V, K comparable, V any](m *M) {
	if *m == nil {
		*m = M{}
	}
}

// validate rejects a ledger that parses but that no hermes-git can have written.
func (l *Ledger) validate() error {
	if hasNil(l.Turns) || hasNil(l.Claims) || hasNil(l.Withheld) || slices.Contains(l.Calls, nil) || slices.Contains(l.Commits, nil) {
		return errors.New("it has an empty record")
	}
	for id := range l.turnsInUse() {
		if l.Turns[id] == nil {
			return errors.New("it refers to a turn that it lacks")
		}
	}
	return nil
}

func hasNil[M ~map[K]*V, K comparable, V any](m M) bool {
	return slices.Contains(slices.Collect(maps.Values(m)), nil)
}

// tidy drops what nothing needs any more, so that a ledger's size follows the pending work alone.
func (l *Ledger) tidy(now time.Time) {
	maps.DeleteFunc(l.Claims, func(_ string, c *Claim) bool { return len(c.Owners) == 0 })
	l.Calls = slices.DeleteFunc(l.Calls, func(c *Call) bool {
		givenUp := c.Over && c.Returned.IsZero() && now.Sub(l.Turns[c.Turn].Ended) > latestAfterEvent
		return givenUp || now.Sub(c.Started) > keptFor
	})
	l.Retired = l.Retired[max(0, len(l.Retired)-keptRetired):]

	var kept []*Commit
	pushed := 0
	for _, commit := range slices.Backward(l.Commits) {
		if commit.Pushed {
			pushed++
		}
		if commit.Pushed || commit.Local && len(kept) >= keptLocalTurns && l.AllFinished(commit.Turns) {
			commit.Turns = nil
		}
		if len(kept) < keptCommits && (!commit.Pushed || pushed <= keptPushedCommits) {
			kept = append(kept, commit)
		}
	}
	slices.Reverse(kept)
	l.Commits = kept

	used := l.turnsInUse()
	maps.DeleteFunc(l.Turns, func(id TurnID, _ *Turn) bool { return !used[id] })
}

func (l *Ledger) turnsInUse() map[TurnID]bool {
	used := map[TurnID]bool{}
	use := func(turns ...TurnID) {
		for _, turn := range turns {
			used[turn] = true
		}
	}
	for _, claim := range l.Claims {
		for _, owner := range claim.Owners {
			use(owner.Turn)
		}
	}
	use(l.active.unreadTurns()...)
	use(l.oversized.unreadTurns()...)
	for _, call := range l.Calls {
		use(call.Turn)
	}
	for _, commit := range l.Commits {
		use(commit.Turns...)
	}
	if l.Intent != nil {
		use(l.Intent.turns()...)
	}
	return used
}
