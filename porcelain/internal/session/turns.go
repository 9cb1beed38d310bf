package session

import (
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	// SilenceLimit is how long a turn may be silent before it is unfinished, and its session no longer live.
	SilenceLimit    = 60 * time.Minute
	rememberedTurns = 8
)

// Step is what an event did to its session's turns.
type Step struct {
	// Event is the event as it was understood.
	Event Event
	// Abandoned turns ended with no event of their own.
	Abandoned []ledger.TurnID
	// Turn is the one that the event belongs to, if any.
	Turn *ledger.SessionTurn
	// Formatted are the files, by their absolute paths, that changed straight after the last event's edit of them.
	Formatted []string
	// Latest is true if no turn of the conversation has started since then.
	Latest bool
}

// Advance opens and closes a session's turns.
func Advance(session *ledger.Session, ev Event, now time.Time) Step {
	s := Step{Event: ev, Turn: session.Turn(ev.Turn)}
	if s.Turn != nil && !s.Turn.Open && ev.Turn == "" {
		s.Turn = nil
	}
	abandon := func(which func(*ledger.SessionTurn) bool) {
		for _, turn := range session.Turns {
			if turn.Open && which(turn) {
				turn.Open, s.Abandoned = false, append(s.Abandoned, turn.ID)
				session.TurnsEnded++
			}
		}
	}
	if now.Sub(session.Seen) > SilenceLimit {
		abandon(func(turn *ledger.SessionTurn) bool { return !turn.Watching })
	}
	session.Seen, session.Ended = now, false

	switch ev.Kind {
	case TurnStart:
		// A new prompt is often the only sign that the last turn was cut short.
		abandon(func(turn *ledger.SessionTurn) bool { return !ev.Hidden && !turn.Hidden })
		s.Turn, session.Activity = StartTurn(session, ev), "thinking"
	case BeforeTool, AfterTool:
		if s.Turn == nil {
			s.Turn = StartTurn(session, ev)
		}
		s.Turn.Open, s.Turn.Finished, session.Activity = true, false, ev.Tool.Activity
		if ev.Kind == AfterTool {
			session.Activity = "thinking, after " + ev.Tool.Activity
		}
	case TurnFinished, TurnCutShort:
		if s.Turn != nil {
			s.Turn.Finished = ev.Kind == TurnFinished || s.Turn.Finished && !s.Turn.Open
			s.Turn.Open, s.Latest = false, s.Turn == session.Turn("")
		}
		if s.Latest {
			session.TurnsEnded++
		}
		// A sub-agent gets no end event of its own, and its next event revives it.
		session.Ended = session.Parent != ""
	case SessionEnd:
		abandon(func(*ledger.SessionTurn) bool { return true })
		session.Ended, session.PromptID, s.Turn = true, "", nil
		// It may be resumed days later.
		for _, visit := range session.Worktrees {
			*visit = ledger.Visit{}
		}
	}
	if !slices.ContainsFunc(session.Turns, func(turn *ledger.SessionTurn) bool { return turn.Open }) {
		session.Activity = "idle"
	}
	return s
}

// StartTurn adds an open turn to a session.
func StartTurn(session *ledger.Session, ev Event) *ledger.SessionTurn {
	turn := NewTurn()
	turn.HostID, turn.Hidden = ev.Turn, ev.Hidden
	session.Turns = lists.Latest(append(session.Turns, turn), rememberedTurns)
	return turn
}

// NewTurn returns an open turn that no session has yet.
func NewTurn() *ledger.SessionTurn {
	return &ledger.SessionTurn{ID: ledger.TurnID(NewName()), Started: time.Now(), Open: true}
}
