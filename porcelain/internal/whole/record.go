package whole

import (
	"maps"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// sessionOf counts a sub-agent's turn as its parent's.
func sessionOf(turn *ledger.Turn) ledger.SessionKey {
	if turn.Solo {
		return ""
	}
	return turn.Listener
}

// Book is a ledger with the record of its stalled turns.
type Book struct {
	Ledger  *ledger.Ledger
	Stalled *ledger.Stalled
}

// waived ends when a turn that was taken while open goes on, and finishes again.
func (b Book) waived(turn *ledger.Turn) bool {
	record := b.Stalled.Turns[turn.ID]
	return record != nil && record.Waived && record.Ended.Equal(turn.Ended)
}

// Queue lists the work that has yet to land whole.
func (b Book) Queue() Queue {
	queue := Queue{}
	for path, claim := range b.Ledger.Claims {
		for _, turn := range b.Ledger.OwnersIn(claim, ledger.Finished) {
			if b.waived(turn) {
				continue
			}
			if queue[turn.ID] == nil {
				queue[turn.ID] = &Work{Session: sessionOf(turn), Ended: turn.Ended}
			}
			queue[turn.ID].add(path, claim)
		}
	}
	for id, paths := range b.Loose() {
		if record := b.Stalled.Turns[id]; queue[id] == nil {
			queue[id] = &Work{Session: record.Session, Ended: record.Ended}
		}
		queue[id].Loose = paths
	}
	return queue
}

func (w *Work) add(path string, claim *ledger.Claim) {
	w.Claimed = append(w.Claimed, path)
	if claim.Refused != "" {
		w.Refused++
	}
	if claim.Hold != nil && !hold.Reason(claim.Hold.Reason).StopsAll() {
		w.Held = append(w.Held, path)
	}
}

// Loose lists, for each recorded turn, the files that it no longer has a claim on.
func (b Book) Loose() map[ledger.TurnID][]string {
	loose := map[ledger.TurnID][]string{}
	for id, record := range b.Stalled.Turns {
		for path := range record.Parts {
			if claim := b.Ledger.Claims[path]; claim == nil || !claim.OwnedBy(id) {
				loose[id] = append(loose[id], path)
			}
		}
	}
	return loose
}

// Remember records a claimed file that stays out of a commit on head as a part of its finished turns.
func (b Book) Remember(path string, head git.ID) {
	claim := b.Ledger.Claims[path]
	for _, turn := range b.Ledger.OwnersIn(claim, ledger.Finished) {
		if b.waived(turn) {
			continue
		}
		if record := b.Stalled.Turns[turn.ID]; record == nil || record.Parts == nil {
			b.Stalled.Turns[turn.ID] = &ledger.StalledTurn{Session: sessionOf(turn), Ended: turn.Ended, Parts: ledger.ByPath[ledger.Part]{}}
		}
		b.Stalled.Turns[turn.ID].Parts[path] = ledger.Part{Head: head, Before: claim.Before}
	}
}

// Waive lets every finished turn land in parts, and hold up nothing.
func (b Book) Waive() {
	clear(b.Stalled.Turns)
	for id, turn := range b.Ledger.Turns {
		if turn.State == ledger.Finished {
			b.Stalled.Turns[id] = &ledger.StalledTurn{Ended: turn.Ended, Waived: true}
		}
	}
}

// Tidy forgets the turns that nothing is left to know of.
func (b Book) Tidy() {
	maps.DeleteFunc(b.Stalled.Turns, func(id ledger.TurnID, record *ledger.StalledTurn) bool {
		return len(record.Parts) == 0 && (!record.Waived || b.Ledger.Turns[id] == nil)
	})
}
