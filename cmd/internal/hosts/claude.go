package hosts

import (
	"path/filepath"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

func init() { register(claude.host()) }

var claude = dialect{
	name: "claude",
	events: []event{
		{name: "SessionStart", kind: porcelain.SessionStart, timeout: 30, person: true, model: true},
		{name: "UserPromptSubmit", kind: porcelain.TurnStart, timeout: 30, person: true, model: true},
		{name: "PreToolUse", kind: porcelain.BeforeTool, timeout: 30, person: true, model: true},
		{name: "PostToolUse", kind: porcelain.AfterTool, timeout: 30, person: true, model: true},
		{name: "PostToolUseFailure", kind: porcelain.AfterTool, timeout: 30, person: true, model: true},
		{name: "Stop", kind: porcelain.TurnFinished, timeout: 30, person: true},
		{name: "StopFailure", kind: porcelain.TurnCutShort, timeout: 30},
		{name: "SubagentStart", kind: porcelain.TurnStart, timeout: 30},
		{name: "SubagentStop", kind: porcelain.TurnFinished, timeout: 30, person: true},
		{name: "SessionEnd", kind: porcelain.SessionEnd, timeout: 3},
	},
	tools: []tool{
		{name: "Read", kind: porcelain.ReadTool, doing: "reading", path: "file_path"},
		{name: "Grep", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "Glob", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "Write", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "Edit", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "MultiEdit", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "NotebookEdit", kind: porcelain.FileTool, doing: "editing", path: "notebook_path"},
		{name: "Bash", kind: porcelain.ShellTool, doing: "running", command: "command"},
		{name: "Monitor", kind: porcelain.ShellTool, doing: "running", command: "command"},
		{name: "Agent", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "Task", kind: porcelain.SpawnTool, doing: "delegating"},
	},
	afterMatcher: allBut,
	refine:       refineClaude,

	syntax: splice.JSON, folder: ".claude", file: "settings.json",
	userFolder: func(env Env) string { return env.Getenv("CLAUDE_CONFIG_DIR") },
	next:       "Restart Claude Code.",
}

func refineClaude(p *payload, m *Message) {
	call := &m.Event.Tool
	call.Failed = p.Event == "PostToolUseFailure"
	var result struct {
		Path     string  `json:"filePath"`
		Original *string `json:"originalFile"`
		Type     string  `json:"type"`
	}
	if call.Kind != porcelain.FileTool || decodeObject(p.Response, &result) != nil || len(call.Paths) == 0 {
		return
	}
	// The input is always absolute, but the result may be as the model wrote it.
	if !filepath.IsAbs(result.Path) {
		result.Path = call.Paths[0]
	}
	if result.Type == "create" {
		result.Original = new("")
	}
	call.Changed = []porcelain.ChangedFile{{Path: result.Path, Original: result.Original}}
}
