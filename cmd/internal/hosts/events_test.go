package hosts

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
)

func TestHowATurnEnds(t *testing.T) {
	for _, tt := range []struct {
		host, payload string
		want          porcelain.EventKind
	}{
		{"opencode", `{"hook_event_name": "session.idle", "outcome": "stop"}`, porcelain.TurnFinished},
		{"opencode", `{"hook_event_name": "session.idle", "outcome": "tool-calls"}`, porcelain.TurnCutShort},
		{"opencode", `{"hook_event_name": "session.idle", "outcome": "stop", "error": "MessageAbortedError"}`, porcelain.TurnCutShort},
		{"opencode", `{"hook_event_name": "session.idle"}`, porcelain.TurnCutShort},
		{"pi", `{"hook_event_name": "agent_settled", "outcome": "completed", "aborted": false}`, porcelain.TurnFinished},
		{"pi", `{"hook_event_name": "agent_settled", "outcome": "error", "aborted": false}`, porcelain.TurnCutShort},
		{"pi", `{"hook_event_name": "agent_settled", "outcome": "completed", "aborted": true}`, porcelain.TurnCutShort},
		{"copilot", `{"hook_event_name": "ErrorOccurred", "error": {"name": "Error"}}`, ""},
		{"copilot", `{"hook_event_name": "SessionEnd", "reason": "complete"}`, porcelain.SessionEnd},
		{"qwen", `{"hook_event_name": "StopFailure"}`, porcelain.TurnCutShort},
	} {
		if got := decode(t, tt.host, tt.payload).Event.Kind; got != tt.want {
			t.Errorf("%s %s: got %q, want %q", tt.host, tt.payload, got, tt.want)
		}
	}
}

func TestWhoseEventItIs(t *testing.T) {
	for _, tt := range []struct{ host, payload, want string }{
		{"copilot", `{"hook_event_name": "Stop", "session_id": "c", "agent_id": "c", "parent_agent_id": "p"}`, "turn-finished p c"},
		{"hermes", `{"hook_event_name": "subagent_stop", "session_id": "p", "extra": {"child_session_id": "c"}}`, "turn-cut-short c "},
		{"qwen", `{"hook_event_name": "PostToolUse", "session_id": "p", "tool_name": "agent", "tool_call_id": "k",
			"tool_input": {"subagent_type": "dev"}, "tool_response": {"returnDisplay": {"status": "failed"}}}`, "turn-cut-short p dev-k"},
		{"qwen", `{"hook_event_name": "PostToolUse", "session_id": "p", "tool_name": "agent", "tool_call_id": "k",
			"tool_response": {"returnDisplay": {"status": "completed"}}}`, "after-tool p "},
	} {
		if ev := decode(t, tt.host, tt.payload).Event; string(ev.Kind)+" "+ev.Session+" "+ev.Agent != tt.want {
			t.Errorf("%s: got %+v, want %q", tt.payload, ev, tt.want)
		}
	}
}

func TestHermesDirectory(t *testing.T) {
	for _, tt := range []struct {
		plugin, want string
		isOrigin     bool
	}{
		{`null`, "/process", true},
		{`{"origin": "/start"}`, "/start", true},
		{`{"origin": "/start", "dir": "/now"}`, "/now", false},
	} {
		if ev := decode(t, "hermes", `{"cwd": "/process", "plugin": `+tt.plugin+`}`).Event; ev.Dir != tt.want || ev.DirIsOrigin != tt.isOrigin {
			t.Errorf("%s: got %+v", tt.plugin, ev)
		}
	}
}

func TestStrayPayloads(t *testing.T) {
	for _, tt := range []struct{ named, fields, want string }{
		{"claude", `"prompt_id": "p"`, ""},
		{"claude", `"timestamp": "now"`, "copilot"},
		{"claude", `"timestamp": 1`, "copilot"},
		{"claude", `"timestamp": "now", "tool_name": "create_file"`, vscode},
		{"claude", `"timestamp": "now", "transcript_path": "/h/.qwen/projects/a.jsonl"`, "qwen"},
		{"claude", `"cursor_version": "2"`, cursor},
		{"claude", `"turn_id": "t"`, "codex"},
		{"claude", `"extra": {}`, ""},
		{"claude", `"extra": {}, "hook_event_name": "pre_llm_call"`, "hermes"},
		{"hermes", `"extra": {}, "timestamp": "now"`, ""},
		{"hermes", `"cursor_version": "2"`, cursor},
		{"qwen", `"timestamp": "now", "tool_name": "Bash"`, "copilot"},
		{"codex", `"turn_id": "t"`, ""},
		{"codex", `"transcript_path": "/h/.claude/projects/a.jsonl"`, "claude"},
		{"gemini", `"timestamp": "now"`, ""},
		{"qwen", `"timestamp": "now", "prompt_id": "p"`, ""},
		{"copilot", `"timestamp": "now", "tool_name": "Bash"`, ""},
		{"copilot", `"timestamp": "now", "tool_name": "run_in_terminal"`, vscode},
		{"copilot", `"tool_name": "other", "tool_use_id": "k__vscode-1"`, vscode},
		{"copilot", `"transcript_path": "/h/Code/GitHub.copilot-chat/transcripts/a.jsonl"`, vscode},
	} {
		if m := decode(t, tt.named, `{"hook_event_name": "PreToolUse", `+tt.fields+`}`); m.Stray != tt.want || m.Ignore != (tt.want != "") {
			t.Errorf("%s %s: stray %q, ignored %v; want %q", tt.named, tt.fields, m.Stray, m.Ignore, tt.want)
		}
	}
}

func TestReplies(t *testing.T) {
	const context = `"Notes from hermes-git, which syncs this worktree:\nm"`
	for _, tt := range []struct {
		host, payload string
		want          []string
	}{
		{"copilot", `{"hook_event_name": "PostToolUse"}`, []string{`{"type":"progress","message":"p"}`, `{"additionalContext":` + context + `}`}},
		{"copilot", `{"hook_event_name": "PreToolUse"}`, []string{
			`{"type":"progress","message":"p"}`, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":` + context + `}}`,
		}},
		{"hermes", `{}`, []string{`{"context":` + context + `}`}},
		{"hermes", `{"plugin": {"shows": true}}`, []string{`{"context":` + context + `,"message":"p"}`}},
	} {
		host, _ := Find(tt.host)
		var got []string
		for _, line := range host.Reply(decode(t, tt.host, tt.payload), "p", "m") {
			text, _ := json.Marshal(line)
			got = append(got, string(text))
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s %s:\ngot  %s\nwant %s", tt.host, tt.payload, got, tt.want)
		}
	}
}

func TestMatchersLeaveOutWhatCallsForNothing(t *testing.T) {
	tools := []tool{
		{name: "look", kind: porcelain.ReadTool}, {name: "edit", kind: porcelain.FileTool},
		{name: "run", kind: porcelain.ShellTool}, {name: "spawn", kind: porcelain.SpawnTool}, {name: "ask"},
	}
	events := []event{{name: "start", redundant: true}, {name: "before", kind: porcelain.BeforeTool}, {name: "after", kind: porcelain.AfterTool}, {name: "end"}}
	var got []string
	for _, entry := range entries(events, tools, 1) {
		got = append(got, entry.Event+"="+entry.Matcher)
	}
	if want := []string{"before=^(?!(ask)$).*$", "after=^(?!(look|spawn|ask)$).*$", "end="}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAScriptPluginIsOneFileWithOneExport(t *testing.T) {
	for _, script := range []string{opencodeScript, piScript} {
		source := scriptPlugin("x.js", script, nil).Files[0].Source
		if strings.Contains(source, "./hook.js") || strings.Count(source, "\nexport ") != 1 {
			t.Errorf("got:\n%s", source)
		}
	}
}

func TestPromptsRepliesAndCompactions(t *testing.T) {
	for _, tt := range []struct {
		host, payload string
		prompt, reply string
		compacted     bool
	}{
		{host: "claude", payload: `{"hook_event_name": "UserPromptSubmit", "prompt": "p"}`, prompt: "p"},
		{host: "claude", payload: `{"hook_event_name": "UserPromptSubmit", "prompt": "<task-notification>x"}`},
		{host: "claude", payload: `{"hook_event_name": "SessionStart", "source": "compact"}`, compacted: true},
		{host: "claude", payload: `{"hook_event_name": "SessionStart", "source": "resume"}`},
		{host: "codex", payload: `{"hook_event_name": "Stop", "last_assistant_message": "r"}`, reply: "r"},
		{host: "gemini", payload: `{"hook_event_name": "AfterAgent", "prompt_response": "r"}`, reply: "r"},
		{host: "opencode", payload: `{"hook_event_name": "chat.message", "prompt": "\"p q\""}`, prompt: "p q"},
		{host: "pi", payload: `{"hook_event_name": "session_compact"}`, compacted: true},
		{host: "hermes", payload: `{"hook_event_name": "post_llm_call", "extra": {"assistant_response": "r"}}`, reply: "r"},
		{host: "hermes", payload: `{"hook_event_name": "post_llm_call", "extra": {"assistant_response": "r", "conversation_history": [
			{"role": "assistant", "content": "old"}, {"role": "user", "content": [{}]}, {"role": "assistant", "content": "Commit: s"},
			{"role": "assistant", "content": "aside", "tool_calls": [{}]}, {"role": "tool", "content": "ok"}, {"role": "assistant", "content": "r"}]}}`, reply: "Commit: s\nr"},
		{host: "hermes", payload: `{"hook_event_name": "pre_llm_call", "extra": {"user_message": "p", "conversation_history": []}}`, prompt: "p"},
		{host: "hermes", payload: `{"hook_event_name": "pre_llm_call", "extra": {"conversation_history": [{"content": "summary"}]}}`, compacted: true},
		{host: "hermes", payload: `{"hook_event_name": "pre_llm_call", "extra": {"conversation_history": [{"api_content": "Commit: SUBJECT"}]}}`},
	} {
		if ev := decode(t, tt.host, tt.payload).Event; ev.Prompt != tt.prompt || ev.Reply != tt.reply || ev.Compacted != tt.compacted {
			t.Errorf("%s %s: got %+v", tt.host, tt.payload, ev)
		}
	}
}

func TestHowLongACommandRuns(t *testing.T) {
	for _, tt := range []struct {
		host, fields string
		duration     time.Duration
		background   bool
	}{
		{"claude", `"tool_name": "Bash", "duration_ms": 1500`, 1500 * time.Millisecond, false},
		{"claude", `"tool_name": "Bash", "duration_ms": -1, "tool_input": {"run_in_background": true}`, 0, true},
		{"claude", `"tool_name": "Bash", "tool_response": {"backgroundTaskId": "b"}`, 0, true},
		{"claude", `"tool_name": "Monitor", "duration_ms": 1e30`, 0, true},
		{"qwen", `"tool_name": "run_shell_command", "tool_input": {"is_background": [true]}`, 0, false},
		{"copilot", `"tool_name": "Bash", "tool_result": {"text_result_for_llm": "<shellId: 1 completed with exit code 3>"}`, 0, false},
		{"copilot", `"tool_name": "Bash", "tool_result": {"text_result_for_llm": "<moved to background>"}`, 0, true},
		{"hermes", `"tool_name": "terminal", "tool_input": {"background": true}, "extra": {"duration_ms": 5}`, 5 * time.Millisecond, true},
	} {
		event := "PostToolUse"
		if tt.host == "hermes" {
			event = "post_tool_call"
		}
		if call := decode(t, tt.host, `{"hook_event_name": "`+event+`", `+tt.fields+`}`).Event.Tool; call.Duration != tt.duration || call.Background != tt.background {
			t.Errorf("%s %s: got %+v", tt.host, tt.fields, call)
		}
	}
}
