package whole

import (
	"maps"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// sessionOf counts a sub-agent's turn as its parent's.
func sessionOf(turn *ledger.Turn) ledger.SessionKey {
	if turn.Solo {
		return ""
	}
	return turn.Listener
}

// state is a ledger with the record of its stalled turns.
type state struct {
	Ledger  *ledger.Ledger
	Stalled *ledger.Stalled
	// CutShort has the uncommitted files of the unfinished turns that others wait for.
	CutShort map[ledger.TurnID][]string
}

// waived ends when a turn that was taken while open goes on, and finishes again.
func (s state) waived(turn *ledger.Turn) bool {
	record := s.Stalled.Turns[turn.ID]
	return record != nil && record.Waived && record.Ended.Equal(turn.Ended)
}

// Queue lists the work that has yet to land whole.
func (s state) Queue() Queue {
	queue := Queue{}
	for path, claim := range s.Ledger.Claims {
		for _, turn := range s.Ledger.OwnersIn(claim, ledger.Finished) {
			if s.waived(turn) {
				continue
			}
			if queue[turn.ID] == nil {
				queue[turn.ID] = &Work{Session: sessionOf(turn), Ended: turn.Ended, Behind: s.behind(turn)}
			}
			queue[turn.ID].add(path, claim)
		}
	}
	for id, paths := range s.Unclaimed() {
		if record := s.Stalled.Turns[id]; queue[id] == nil {
			queue[id] = &Work{Session: record.Session, Ended: record.Ended}
		}
		queue[id].Unclaimed = paths
	}
	return queue
}

func (w *Work) add(path string, claim *ledger.Claim) {
	w.Claimed, w.MadeOn = append(w.Claimed, path), lists.AppendNew(w.MadeOn, claim.Head.Branch)
	if claim.Refused != "" {
		w.Refused++
	}
	if claim.Hold != nil && !claim.Hold.Apart && !hold.Reason(claim.Hold.Reason).StopsAll() {
		w.Held = append(w.Held, path)
		if hold.Reason(claim.Hold.Reason) == hold.Incomplete {
			w.Incomplete++
		}
	}
}

// Unclaimed lists, for each recorded turn, the files that it no longer has a claim on.
func (s state) Unclaimed() map[ledger.TurnID][]string {
	loose := map[ledger.TurnID][]string{}
	for id, record := range s.Stalled.Turns {
		if s.Ledger.HasUnreadFiles(id) {
			continue
		}
		for path := range record.Parts {
			if claim := s.Ledger.Claims[path]; claim == nil || !claim.OwnedBy(id) {
				loose[id] = append(loose[id], path)
			}
		}
	}
	return loose
}

// Remember records a claimed file that stays out of a commit on head as a part of its finished turns.
func (s state) Remember(path string, head git.ID) {
	claim := s.Ledger.Claims[path]
	for _, turn := range s.Ledger.OwnersIn(claim, ledger.Finished) {
		if s.waived(turn) {
			continue
		}
		if record := s.Stalled.Turns[turn.ID]; record == nil || record.Parts == nil {
			s.Stalled.Turns[turn.ID] = &ledger.StalledTurn{Session: sessionOf(turn), Ended: turn.Ended, Parts: ledger.ByPath[ledger.Part]{}}
		}
		s.Stalled.Turns[turn.ID].Parts[path] = ledger.Part{Head: head, Before: claim.Before}
	}
}

// Waive lets every finished turn land in parts, and hold up nothing.
func (s state) Waive() {
	clear(s.Stalled.Turns)
	for id, turn := range s.Ledger.Turns {
		if turn.State == ledger.Finished {
			s.Stalled.Turns[id] = &ledger.StalledTurn{Ended: turn.Ended, Waived: true}
		}
	}
}

// Tidy forgets the turns that nothing is left to know of.
func (s state) Tidy() {
	maps.DeleteFunc(s.Stalled.Turns, func(id ledger.TurnID, record *ledger.StalledTurn) bool {
		return len(record.Parts) == 0 && (!record.Waived || s.Ledger.Turns[id] == nil)
	})
}
