package session

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Enter applies an event to the session index, and returns its session.
func Enter(ctx context.Context, state *ledger.State, ev Event) (*Current, Step, error) {
	current := &Current{State: state}
	var step Step
	err := state.Update(ctx, func(tx *ledger.Tx) {
		session := sessionOf(tx, ev)
		current.Session, current.Dir = session, followShell(&session.Shell, ev)
		ev = Interpret(session, ev)
		step = Advance(session, ev, time.Now())
		// After an interrupt, a change is more likely the person's who pressed the key.
		if formatted := followEdits(session, ev, current.Dir); len(step.Abandoned) == 0 {
			step.Formatted = formatted
		}
		followDecisions(session, step, time.Now())
		switch {
		case ev.Kind == SubagentStart:
			child := tx.Session(ledger.SessionKey(ev.Host + "/" + ev.Agent))
			child.Parent, child.Role, child.Shell = session.Listener(), ev.Role, session.Shell
		case ev.Turn == "":
		case ev.Kind == TurnStart:
			tx.StartTurn(ev.Host+"/"+ev.Turn, session.Key)
		case ev.Kind == TurnFinished, ev.Kind == TurnCutShort:
			tx.EndTurn(ev.Host + "/" + ev.Turn)
		}
	})
	return current, step, err
}

// sessionOf finds an event's session, even if the host has renamed it in mid-turn.
func sessionOf(tx *ledger.Tx, ev Event) *ledger.Session {
	session, name := tx.Session(ev.rootKey()), string(ev.rootKey())
	if session.SameAs == "" && ev.Turn != "" && ev.Kind != TurnStart && session.Turn(ev.Turn) == nil {
		if starter := tx.TurnStarter(ev.Host + "/" + ev.Turn); starter != session.Key {
			session.SameAs = starter
		}
	}
	if session.SameAs != "" {
		session.Seen = time.Now()
		session = tx.Session(session.SameAs)
	}
	if ev.Agent != "" && ev.Kind != SubagentStart {
		parent := session
		parent.Host, parent.Name = ev.Host, name
		session, name = tx.Session(parent.Key+ledger.SessionKey("/"+ev.Agent)), name+"/"+ev.Agent
		session.Parent, session.Role = parent.Key, ev.Role
	}
	session.Host, session.Name = ev.Host, name
	return session
}

// DirOf returns the directory that Enter will find for an event. It changes nothing.
func DirOf(state *ledger.State, ev Event) string {
	var shell ledger.Shell
	if ev.DirIsOrigin {
		session, err := state.Session(ev.rootKey())
		if err == nil && session.SameAs != "" {
			session, err = state.Session(session.SameAs)
		}
		if err == nil {
			shell = session.Shell
		}
	}
	return followShell(&shell, ev)
}

// followShell returns the directory that an event's paths start from.
func followShell(shell *ledger.Shell, ev Event) string {
	if !ev.DirIsOrigin {
		return filters.Absolute(ev.Dir, ev.Tool.Dir)
	}
	// A resumed session has the same id, but is back where it started.
	resumed := ev.Kind == TurnStart && shell.Process != 0 && shell.Process != ev.Process
	if origin := ledger.Path(ev.Dir); shell.Origin != origin || resumed || ev.Kind == SessionEnd {
		*shell = ledger.Shell{Origin: origin, Dir: origin, Last: origin, Process: ev.Process}
	}
	dir := string(shell.Dir)
	if ev.Tool.Dir != "" {
		dir = filters.Absolute(string(shell.Last), ev.Tool.Dir)
	}
	if ev.Kind == AfterTool && ev.Tool.MovesShell && !ev.Tool.Denied {
		shell.Last = ledger.Path(filters.Absolute(dir, ev.Tool.EndDir))
		if ev.Tool.Dir == "" {
			shell.Dir = shell.Last
		}
	}
	return dir
}
