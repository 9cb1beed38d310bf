package hosts

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

var qwen = dialect{
	name: "qwen",
	events: []event{
		{name: "SessionStart", kind: porcelain.SessionStart, model: true},
		{name: "UserPromptSubmit", kind: porcelain.TurnStart, model: true},
		{name: "PreToolUse", kind: porcelain.BeforeTool},
		{name: "PostToolUse", kind: porcelain.AfterTool, model: true},
		{name: "PostToolUseFailure", kind: porcelain.AfterTool, model: true, failed: true},
		{name: "Stop", kind: porcelain.TurnFinished, person: true},
		{name: "StopFailure", kind: porcelain.TurnCutShort},
		{name: "SubagentStart", kind: porcelain.TurnStart},
		{name: "SubagentStop", kind: porcelain.TurnFinished},
		{name: "SessionEnd", kind: porcelain.SessionEnd},
	},
	timeout: 30,
	tools: []tool{
		{name: "read_file", kind: porcelain.ReadTool, doing: "reading", path: "file_path"},
		{name: "list_directory", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "grep_search", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "glob", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "write_file", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "edit", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "notebook_edit", kind: porcelain.FileTool, doing: "editing", path: "notebook_path"},
		{name: "run_shell_command", kind: porcelain.ShellTool, doing: "running", command: "command", dir: "directory", background: "is_background"},
		{name: "monitor", kind: porcelain.ShellTool, doing: "running", command: "command", dir: "directory", outlives: true},
		{name: "agent", kind: porcelain.SpawnTool, doing: "delegating", endsSubagent: true},
		{name: "todo_write"}, {name: "web_fetch"}, {name: "web_search"}, {name: "skill"}, {name: "tool_search"}, {name: "lsp"},
		{name: "ask_user_question"}, {name: "enter_plan_mode"}, {name: "exit_plan_mode"},
	},
	refine: refineQwen,

	userFolder:    func(env Env) string { return env.folder("QWEN_HOME", ".qwen") },
	projectFolder: ".qwen",
	// Qwen rewrites a file that has no version.
	settings: install.Target{Settings: "settings.json", Syntax: splice.JSONWithComments, Blank: "{\n  \"$version\": 4\n}\n"},
	next:     "Restart Qwen Code.",
}

func refineQwen(p *payload, m *Message) {
	switch call := &m.Event.Tool; {
	case p.Event == "UserPromptSubmit":
		// It comes again after each round of tools, and for what is typed in mid-turn.
		m.Event.PromptID = identifier(p.PromptID)
		if p.PromptID == "" && p.Prompt == "" {
			m.Event.Kind = ""
		}
	case call.Kind == porcelain.FileTool:
		readDisplayedFile(p.Response, call)
	case call.Kind == porcelain.ShellTool && p.Agent != "":
		call.Paths = append(call.Paths, qwenWorktrees(m.Event.Dir)...)
	case call.Kind == porcelain.SpawnTool && p.ModelCall != "" && qwenSubagentFailed(p):
		// The sub-agent has no end event. Its id is made from the call that started it.
		role := cmp.Or(p.Input.text("subagent_type"), "general-purpose")
		m.Event.Kind, m.Event.Agent, m.Event.Role = porcelain.TurnCutShort, identifier(role+"-"+p.ModelCall), label(role)
		m.Event.Tool, m.Readers = porcelain.Tool{}, porcelain.Readers{}
	}
}

func qwenSubagentFailed(p *payload) bool {
	var result struct {
		Display struct{ Status string } `json:"returnDisplay"`
	}
	_ = decodeObject(p.Response, &result) // A before-event has none.
	return result.Display.Status == "failed" || result.Display.Status == "cancelled"
}

// qwenWorktrees lists where an isolated sub-agent's command may run. Its payloads name only its parent's directory.
func qwenWorktrees(dir string) []string {
	folder := filepath.Join(dir, ".qwen", "worktrees")
	entries, _ := os.ReadDir(folder)
	var worktrees []string
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), "agent-") {
			worktrees = append(worktrees, filepath.Join(folder, entry.Name()))
		}
	}
	return worktrees
}
