package session

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Denied calls get no after-event, and so pile up.
const rememberedCalls = 32

// Interpret settles what an event leaves open, by the session's earlier ones, and remembers what later ones will need.
func Interpret(session *ledger.Session, ev Event) Event {
	switch {
	case ev.Kind == TurnStart && ev.PromptID != "" && ev.PromptID == session.PromptID:
		ev.Kind, ev.Prompt = "", ""
	case ev.Kind == TurnStart:
		session.PromptID, session.Unanswered = ev.PromptID, nil
	case ev.Tool.Name == "":
	case ev.Kind == BeforeTool:
		session.Unanswered = lists.Latest(append(session.Unanswered, ledger.NamedCall{Name: ev.Tool.Name, ID: ev.Tool.CallID}), rememberedCalls)
	case ev.Kind == AfterTool:
		if i := answered(session.Unanswered, ev.Tool); i >= 0 {
			ev.Tool.CallID = session.Unanswered[i].ID
			session.Unanswered = slices.Delete(session.Unanswered, i, i+1)
		}
	}
	return ev
}

// answered finds the call that an after-event ends: the newest with its input, or else the newest of its tool.
func answered(calls []ledger.NamedCall, tool Tool) int {
	found := -1
	for i, call := range slices.Backward(calls) {
		if call.ID == tool.CallID {
			return i
		}
		if found < 0 && call.Name == tool.Name {
			found = i
		}
	}
	return found
}
