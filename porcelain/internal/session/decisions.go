package session

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	rememberedQuestions = 16
	// Every event rewrites the session, so a question that covers more has one digest for all.
	mostCovered = 100
)

// followDecisions keeps track of the commands that may be calling hermes-git, and takes a prompt for the answer to every open question.
func followDecisions(s *ledger.Session, step Step, now time.Time) {
	ev := step.Event
	isThisCall := func(call ledger.VerbCall) bool { return call.ID == ev.Tool.CallID }
	switch {
	case ev.Kind == BeforeTool && len(ev.Tool.Reach.Verbs) > 0:
		call := ledger.VerbCall{ID: ev.Tool.CallID, Turn: step.Turn.ID, Verbs: ev.Tool.Reach.Verbs, Started: now}
		s.VerbCalls = lists.Latest(append(slices.DeleteFunc(s.VerbCalls, isThisCall), call), rememberedCalls)
	case ev.Kind == AfterTool && ev.Tool.Background && !ev.Tool.Denied:
		if i := slices.IndexFunc(s.VerbCalls, isThisCall); i >= 0 {
			s.VerbCalls[i].Lingers = true
		}
	case ev.Kind == AfterTool:
		s.VerbCalls = slices.DeleteFunc(s.VerbCalls, isThisCall)
	case ev.Kind == TurnStart && ev.Prompt != "" && !ev.Hidden && s.Parent == "":
		s.Questions = slices.DeleteFunc(s.Questions, func(q ledger.Question) bool { return q.AnsweredIn != "" })
		for i := range s.Questions {
			s.Questions[i].AnsweredIn = step.Turn.ID
		}
	}
	s.VerbCalls = slices.DeleteFunc(s.VerbCalls, func(call ledger.VerbCall) bool { return !mayBeRunning(s, call, now) })
}

func mayBeRunning(s *ledger.Session, call ledger.VerbCall, now time.Time) bool {
	return (openTurn(s, call.Turn) != nil || call.Lingers) && now.Sub(call.Started) < SilenceLimit
}

func openTurn(s *ledger.Session, id ledger.TurnID) *ledger.SessionTurn {
	for _, turn := range s.Turns {
		if turn.ID == id && turn.Open {
			return turn
		}
	}
	return nil
}

// Agent is a session whose command is calling hermes-git.
type Agent struct {
	*ledger.Session
	Call ledger.VerbCall
}

// Calling finds the session with a running command that names a verb, or returns nil. Of several it takes
// one that has worked in the worktree at top, and then the newest, since the others may have been interrupted unseen.
func Calling(sessions []*ledger.Session, verb, top string, now time.Time) (found *Agent) {
	for _, s := range sessions {
		for _, call := range s.VerbCalls {
			agent := &Agent{s, call}
			if slices.Contains(call.Verbs, verb) && mayBeRunning(s, call, now) && agent.likelierThan(found, top) {
				found = agent
			}
		}
	}
	return found
}

// OpenTurn is the turn of the agent's command, or nil if that has ended.
func (a *Agent) OpenTurn() *ledger.SessionTurn { return openTurn(a.Session, a.Call.Turn) }

func (a *Agent) likelierThan(other *Agent, top string) bool {
	if other == nil {
		return true
	}
	if isHere := a.Worktrees[top] != nil; isHere != (other.Worktrees[top] != nil) {
		return isHere
	}
	return a.Call.Started.After(other.Call.Started)
}

// Answer is how a question stands.
type Answer int

// The answers.
const (
	JustAsked Answer = iota
	AskedBefore
	Answered
)

// Ask looks a call up among the questions of the agent's top session, and adds it if it is new or now covers more.
func (a *Agent) Ask(tx *ledger.Tx, call string, covers []string) Answer {
	own := tx.Session(a.Key)
	for i := range own.VerbCalls {
		// It has got to its verb, so the same call after its turn is somebody else's.
		own.VerbCalls[i].Lingers = own.VerbCalls[i].Lingers && own.VerbCalls[i].ID != a.Call.ID
	}
	return ask(tx.Session(a.Listener()), a.Call.Turn, newQuestion(call, covers))
}

func ask(s *ledger.Session, turn ledger.TurnID, question ledger.Question) Answer {
	answer := JustAsked
	for _, earlier := range s.Questions {
		coversMore := slices.ContainsFunc(question.Covers, func(item string) bool { return !slices.Contains(earlier.Covers, item) })
		switch {
		case earlier.Call != question.Call || coversMore:
		case earlier.AnsweredIn == turn:
			return Answered
		case earlier.AnsweredIn == "":
			answer = AskedBefore
		}
	}
	if answer == JustAsked {
		s.Questions = lists.Latest(append(s.Questions, question), rememberedQuestions)
	}
	return answer
}

func newQuestion(call string, covers []string) ledger.Question {
	digest := func(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
	if len(covers) > mostCovered {
		covers = []string{strings.Join(slices.Sorted(slices.Values(covers)), "\x00")}
	}
	question := ledger.Question{Call: digest(call)}
	for _, item := range covers {
		question.Covers = append(question.Covers, digest(item))
	}
	return question
}
