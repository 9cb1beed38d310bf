package porcelain

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	// A turn that is silent for this long is unfinished, and its session no longer live.
	silenceLimit    = 60 * time.Minute
	rememberedTurns = 8
)

// step is what an event did to its session's turns.
type step struct {
	// abandoned turns ended with no event of their own.
	abandoned []ledger.TurnID
	// turn is the one that the event belongs to, if any.
	turn *ledger.SessionTurn
	// latest is true if no turn of the conversation has started since turn.
	latest bool
}

// enter applies an event to the session index, and makes its session and turn the job's.
func (j *job) enter(ctx context.Context, ev Event) (step, error) {
	var s step
	err := j.state.Update(ctx, func(tx *ledger.Tx) {
		j.session = sessionOf(tx, ev)
		j.dir = followShell(&j.session.Shell, ev)
		s = advance(j.session, ev, time.Now())
		switch {
		case ev.Kind == SubagentStart:
			child := tx.Session(ledger.SessionKey(ev.Host + "/" + ev.Agent))
			child.Parent, child.Role, child.Shell = j.session.Listener(), ev.Role, j.session.Shell
		case ev.Turn == "":
		case ev.Kind == TurnStart:
			tx.StartTurn(ev.Host+"/"+ev.Turn, j.session.Key)
		case ev.Kind == TurnFinished, ev.Kind == TurnCutShort:
			tx.EndTurn(ev.Host + "/" + ev.Turn)
		}
	})
	if s.turn != nil {
		j.setTurn(s.turn)
	}
	return s, err
}

func (j *job) setTurn(turn *ledger.SessionTurn) {
	j.turn = ledger.Turn{
		ID: turn.ID, Started: turn.Started, State: ledger.Open, Solo: j.solo,
		Session: j.session.Key, Listener: j.session.Listener(), Name: j.session.Name,
	}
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

// followShell returns the directory that an event's paths start from.
func followShell(shell *ledger.Shell, ev Event) string {
	if !ev.DirIsOrigin {
		return filters.Absolute(ev.Dir, ev.Tool.Dir)
	}
	if origin := ledger.Path(ev.Dir); shell.Origin != origin {
		*shell = ledger.Shell{Origin: origin, Dir: origin, Last: origin}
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

// advance opens and closes a session's turns.
func advance(session *ledger.Session, ev Event, now time.Time) step {
	s := step{turn: session.Turn(ev.Turn)}
	if s.turn != nil && !s.turn.Open && ev.Turn == "" {
		s.turn = nil
	}
	abandon := func(which func(*ledger.SessionTurn) bool) {
		for _, turn := range session.Turns {
			if turn.Open && which(turn) {
				turn.Open, s.abandoned = false, append(s.abandoned, turn.ID)
				session.TurnsEnded++
			}
		}
	}
	if now.Sub(session.Seen) > silenceLimit {
		abandon(func(turn *ledger.SessionTurn) bool { return !turn.Watching })
	}
	session.Seen, session.Ended = now, false

	switch ev.Kind {
	case TurnStart:
		// A new prompt is often the only sign that the last turn was cut short.
		abandon(func(turn *ledger.SessionTurn) bool { return !ev.Hidden && !turn.Hidden })
		s.turn, session.Activity = openTurn(session, ev), "thinking"
	case BeforeTool, AfterTool:
		if s.turn == nil {
			s.turn = openTurn(session, ev)
		}
		s.turn.Open, session.Activity = true, ev.Tool.Activity
		if ev.Kind == AfterTool {
			session.Activity = "thinking, after " + ev.Tool.Activity
		}
	case TurnFinished, TurnCutShort:
		if s.turn != nil {
			s.turn.Open, s.latest = false, s.turn == session.Turn("")
		}
		if s.latest {
			session.TurnsEnded++
		}
		// A sub-agent gets no end event of its own, and its next event revives it.
		session.Ended = session.Parent != ""
	case SessionEnd:
		abandon(func(*ledger.SessionTurn) bool { return true })
		session.Ended, s.turn = true, nil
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

func openTurn(session *ledger.Session, ev Event) *ledger.SessionTurn {
	turn := newTurn()
	turn.HostID, turn.Hidden = ev.Turn, ev.Hidden
	session.Turns = lists.Latest(append(session.Turns, turn), rememberedTurns)
	return turn
}

func newTurn() *ledger.SessionTurn {
	return &ledger.SessionTurn{ID: ledger.TurnID(newName()), Started: time.Now(), Open: true}
}

func newName() string { return strings.ToLower(rand.Text()[:12]) }

// changeSession changes the job's session in the index, if it has one.
func (j *job) changeSession(ctx context.Context, change func(*ledger.Session)) error {
	if j.session.Key == "" {
		change(j.session)
		return nil
	}
	return j.state.Update(context.WithoutCancel(ctx), func(tx *ledger.Tx) {
		j.session = tx.Session(j.session.Key)
		change(j.session)
	})
}

// visit makes the worktree one of those that the session's turns end in.
func (w *worktree) visit(ctx context.Context) error {
	if w.session.Worktrees[w.repo.Top] != nil {
		return nil
	}
	if err := w.state.AddWorktree(w.repo.Top); err != nil {
		return err
	}
	return w.changeSession(ctx, func(session *ledger.Session) { session.Visit(w.repo.Top) })
}
