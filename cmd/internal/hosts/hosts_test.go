package hosts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

var testEnv = Env{Home: "/home/user", HermesHome: "/home/user/.hermes", Dir: "/", Getenv: func(string) string { return "" }}

func decode(t *testing.T, name, payload string) Message {
	t.Helper()
	host, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	m, err := host.Decode([]byte(payload), testEnv)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestToolCalls(t *testing.T) {
	before := map[string]string{
		"hermes": "pre_tool_call", "claude": "PreToolUse", "codex": "PreToolUse", "gemini": "BeforeTool",
		"copilot": "PreToolUse", "qwen": "PreToolUse", "opencode": "tool.execute.before", "pi": "tool_call",
	}
	for _, tt := range []struct {
		host, tool, input string
		want              porcelain.Tool
	}{
		{"hermes", "read_file", `{"path": "~/a/app.go"}`, porcelain.Tool{Kind: "read", Paths: []string{"/home/user/a/app.go"}, Activity: "reading app.go"}},
		{"hermes", "search_files", `{}`, porcelain.Tool{Kind: "read", Paths: []string{"."}, Activity: "searching"}},
		{"hermes", "terminal", `{"command": "ls", "workdir": "sub"}`, porcelain.Tool{Kind: "read", Dir: "sub", Paths: []string{"."}, Activity: "running ls", MovesShell: true}},
		{"hermes", "execute_code", `{"code": "open('/srv/a/f')"}`, porcelain.Tool{Kind: "shell", Paths: []string{"/srv/a/f"}, Activity: "running code"}},
		{"hermes", "skill_manage", `{"name": "x"}`, porcelain.Tool{Kind: "shell", Dir: "/home/user/.hermes/skills", Activity: "editing a skill"}},
		{"hermes", "delegate_task", `{"goal": "private"}`, porcelain.Tool{Kind: "spawn", Activity: "delegating"}},
		{"hermes", "delegate_task", `{"action": "list"}`, porcelain.Tool{Activity: "delegating"}},
		{"hermes", "web_search", `{"query": "private"}`, porcelain.Tool{Activity: "using web_search"}},
		{"hermes", "write_file", `{"path": {"not": "text"}}`, porcelain.Tool{Kind: "file", Activity: "editing"}},
		{"claude", "NotebookEdit", `{"notebook_path": "/a/\u001b.ipynb"}`, porcelain.Tool{Kind: "file", Paths: []string{"/a/\x1b.ipynb"}, Activity: "editing ?.ipynb"}},
		{"claude", "mcp__fs__copy", `{"targetDir": "/a", "paths": ["/b"]}`, porcelain.Tool{Kind: "shell", Paths: []string{"/b", "/a"}, Activity: "using mcp__fs__copy"}},
		{"codex", "apply_patch", `{"command": "*** Update File: a\n*** Move to: b\n"}`, porcelain.Tool{Kind: "file", Paths: []string{"a", "b"}, Activity: "editing a"}},
		{"gemini", "run_shell_command", `{"command": "make", "dir_path": "sub"}`, porcelain.Tool{Kind: "shell", Dir: "sub", Activity: "running make"}},
		{"gemini", "exit_plan_mode", `{"plan_path": "plan.md"}`, porcelain.Tool{Activity: "using exit_plan_mode"}},
		{"claude", "PowerShell", `{"command": "cat /srv/a"}`, porcelain.Tool{Kind: "shell", Paths: []string{"/srv/a"}, Activity: "running a command"}},
		{"codex", "apply_patch", `{"command": "  *** Add File: a\n\t*** Delete File: b"}`, porcelain.Tool{Kind: "file", Paths: []string{"a", "b"}, Activity: "editing a"}},
		{"copilot", "Edit", `{"path": "a"}`, porcelain.Tool{Kind: "file", Paths: []string{"a"}, Activity: "editing a"}},
		{"copilot", "Edit", `"*** Begin Patch\n*** Add File: a\n"`, porcelain.Tool{Kind: "file", Paths: []string{"a"}, Activity: "editing a"}},
		{"copilot", "Grep", `{"paths": ["a", "/b"]}`, porcelain.Tool{Kind: "read", Paths: []string{"a", "/b"}, Activity: "searching a"}},
		{"qwen", "run_shell_command", `{"command": "make", "directory": "/a"}`, porcelain.Tool{Kind: "shell", Dir: "/a", Activity: "running make"}},
		{"opencode", "write", `{"filePath": "~/a"}`, porcelain.Tool{Kind: "file", Paths: []string{"~/a"}, Activity: "editing a"}},
		{"opencode", "apply_patch", `{"patchText": "*** Delete File: a"}`, porcelain.Tool{Kind: "file", Paths: []string{"a"}, Activity: "editing a"}},
		{"pi", "write", `{"path": "@~/a\u00a0b"}`, porcelain.Tool{Kind: "file", Paths: []string{"/home/user/a b"}, Activity: "editing a b"}},
		{"pi", "edit", `{"path": "file:///srv/a%20b"}`, porcelain.Tool{Kind: "file", Paths: []string{"/srv/a b"}, Activity: "editing a b"}},
	} {
		got := decode(t, tt.host, `{"hook_event_name": "`+before[tt.host]+`", "tool_name": "`+tt.tool+`", "tool_input": `+tt.input+`}`).Event.Tool
		got.CallID, got.Name, got.Line, got.Reach = "", "", "", ledger.Reach{}
		if !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%s %s:\ngot  %+v\nwant %+v", tt.host, tt.tool, got, tt.want)
		}
	}
}

func TestOnlyACompletedHermesTurnIsFinished(t *testing.T) {
	for extra, want := range map[string]porcelain.EventKind{
		`{"completed": true}`:                      porcelain.TurnFinished,
		`{"completed": true, "interrupted": true}`: porcelain.TurnCutShort,
		`{"completed": true, "failed": true}`:      porcelain.TurnCutShort,
		`{"completed": "yes"}`:                     porcelain.TurnCutShort,
		`null`:                                     porcelain.TurnCutShort,
	} {
		if got := decode(t, "hermes", `{"hook_event_name": "on_session_end", "extra": `+extra+`}`).Event.Kind; got != want {
			t.Errorf("%s: got %s", extra, got)
		}
	}
}

func TestGeminisTranscriptTellsAFailedTurn(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "chat.jsonl")
	payload, _ := json.Marshal(map[string]string{"hook_event_name": "AfterAgent", "prompt_response": "Working on it.", "transcript_path": transcript})
	for last, want := range map[string]porcelain.EventKind{
		`{"type": "gemini"}` + "\n" + `{"type": "info"}`: porcelain.TurnFinished,
		`{"type": "gemini", "toolCalls": [{}]}`:          porcelain.TurnCutShort,
		`{"type": "gemini"}` + "\n" + `{"type": "user"}`: porcelain.TurnCutShort,
		`{"type": "error"}`:                              porcelain.TurnCutShort,
		`unreadable`:                                     porcelain.TurnFinished,
	} {
		if err := os.WriteFile(transcript, []byte(last+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := decode(t, "gemini", string(payload)).Event.Kind; got != want {
			t.Errorf("%s: got %s", last, got)
		}
	}
}

func TestPatchedFiles(t *testing.T) {
	patch := "*** Begin Patch\r\n***Add File: a b.txt\r\n+*** Delete File: not a header\r\n*** Move File: c -> d\r\n*** Delete File:  e \r\n*** End Patch"
	if got := patchedFiles(patch); !slices.Equal(got, []string{"a b.txt", "c", "d", "e"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzPatchedFiles(f *testing.F) {
	f.Add("*** Move File: a -> b\n*** Update File: c\n")
	f.Fuzz(func(t *testing.T, patch string) {
		for _, file := range patchedFiles(patch) {
			if file == "" || strings.Contains(file, "\n") || !strings.Contains(patch, file) {
				t.Errorf("%q is no name in the patch", file)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"hook_event_name":"post_tool_call","session_id":"s","cwd":"/a","tool_name":"terminal","tool_input":{"command":"cd x"},"extra":{"result":"{}"}}`)
	f.Add(`{"hook_event_name":"PostToolUse","session_id":"a\nb","agent_id":"c","tool_name":"Write","tool_input":{"file_path":"a"},"tool_response":{"type":"create"}}`)
	f.Add(`{"hook_event_name":"AfterTool","cwd":"rel","tool_name":"replace","tool_response":{"returnDisplay":"text"}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		for _, host := range All() {
			m, err := host.Decode([]byte(payload), testEnv)
			ev := m.Event
			if err == nil && (!filepath.IsAbs(ev.Dir) || strings.ContainsAny(ev.Session+ev.Agent+ev.Role+ev.Tool.Activity, "\x00\n\x1b")) {
				t.Errorf("%s: %+v", host.Name, ev)
			}
		}
	})
}
