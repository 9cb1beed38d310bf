package session

import (
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestARepeatedStartIsNone(t *testing.T) {
	var session ledger.Session
	for i, tt := range []struct {
		id   string
		want EventKind
	}{{"a", TurnStart}, {"a", ""}, {"b", TurnStart}, {"", TurnStart}, {"", TurnStart}} {
		if got := Interpret(&session, Event{Kind: TurnStart, PromptID: tt.id}).Kind; got != tt.want {
			t.Errorf("start %d: got %q, want %q", i, got, tt.want)
		}
	}
}

func TestARewrittenCallIsPairedByItsTool(t *testing.T) {
	var session ledger.Session
	for _, tool := range []Tool{{Name: "sh", CallID: "denied"}, {Name: "sh", CallID: "a"}, {Name: "sh", CallID: "b"}, {Name: "edit", CallID: "c"}} {
		Interpret(&session, Event{Kind: BeforeTool, Tool: tool})
	}
	for _, tt := range []struct{ name, id, want string }{{"sh", "a", "a"}, {"sh", "rewritten", "b"}, {"other", "x", "x"}, {"edit", "c", "c"}} {
		if got := Interpret(&session, Event{Kind: AfterTool, Tool: Tool{Name: tt.name, CallID: tt.id}}).Tool.CallID; got != tt.want {
			t.Errorf("%s %s: got %q, want %q", tt.name, tt.id, got, tt.want)
		}
	}
}

func TestAResumedSessionIsBackWhereItStarted(t *testing.T) {
	for name, tt := range map[string]struct {
		next Event
		want string
	}{
		"the next turn":   {Event{Kind: TurnStart, Process: 1}, "/top/docs"},
		"another process": {Event{Kind: TurnStart, Process: 2}, "/top"},
		"an end":          {Event{Kind: SessionEnd, Process: 1}, "/top"},
	} {
		var shell ledger.Shell
		followShell(&shell, Event{Kind: AfterTool, Dir: "/top", DirIsOrigin: true, Process: 1, Tool: Tool{MovesShell: true, EndDir: "/top/docs"}})
		tt.next.Dir, tt.next.DirIsOrigin = "/top", true
		if got := followShell(&shell, tt.next); got != tt.want {
			t.Errorf("after %s: got %s, want %s", name, got, tt.want)
		}
	}
}
