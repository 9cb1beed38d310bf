package hosts

import (
	"path/filepath"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

var claude = dialect{
	name: "claude",
	events: []event{
		{name: "SessionStart", kind: porcelain.SessionStart, person: true, model: true},
		{name: "UserPromptSubmit", kind: porcelain.TurnStart, person: true, model: true},
		{name: "PreToolUse", kind: porcelain.BeforeTool, person: true, model: true},
		{name: "PostToolUse", kind: porcelain.AfterTool, person: true, model: true},
		{name: "PostToolUseFailure", kind: porcelain.AfterTool, person: true, model: true, failed: true},
		{name: "Stop", kind: porcelain.TurnFinished, person: true},
		{name: "StopFailure", kind: porcelain.TurnCutShort},
		{name: "SubagentStart", kind: porcelain.TurnStart},
		{name: "SubagentStop", kind: porcelain.TurnFinished, person: true},
		{name: "SessionEnd", kind: porcelain.SessionEnd},
	},
	timeout: 30,
	tools: []tool{
		{name: "Read", kind: porcelain.ReadTool, doing: "reading", path: "file_path"},
		{name: "Grep", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "Glob", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "Write", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "Edit", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "MultiEdit", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "NotebookEdit", kind: porcelain.FileTool, doing: "editing", path: "notebook_path"},
		{name: "Bash", kind: porcelain.ShellTool, doing: "running", command: "command", background: "run_in_background"},
		{name: "PowerShell", kind: porcelain.ShellTool, doing: "running a command", code: "command", background: "run_in_background"},
		{name: "Monitor", kind: porcelain.ShellTool, doing: "running", command: "command", outlives: true},
		{name: "Agent", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "Task", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "WebFetch"}, {name: "WebSearch"}, {name: "Skill"}, {name: "ToolSearch"}, {name: "LSP"}, {name: "AskUserQuestion"},
		{name: "EnterPlanMode"}, {name: "ExitPlanMode"}, {name: "TodoWrite"}, {name: "SendMessage"},
		{name: "TaskCreate"}, {name: "TaskGet"}, {name: "TaskList"}, {name: "TaskUpdate"}, {name: "TaskOutput"}, {name: "TaskStop"},
	},
	refine: refineClaude,

	userFolder:    func(env Env) string { return env.folder("CLAUDE_CONFIG_DIR", ".claude") },
	projectFolder: ".claude",
	settings:      install.Target{Settings: "settings.json", Syntax: splice.JSON},
	next:          "Restart Claude Code.",
}

func refineClaude(p *payload, m *Message) {
	call := &m.Event.Tool
	var result struct {
		Path     string  `json:"filePath"`
		Original *string `json:"originalFile"`
		Type     string  `json:"type"`
		// Task is also set for a command that outlasted its wait, or that the person sent to the background.
		Task string `json:"backgroundTaskId"`
	}
	if decodeObject(p.Response, &result) != nil {
		return
	}
	call.Background = call.Background || result.Task != ""
	if call.Kind != porcelain.FileTool || len(call.Paths) == 0 {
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
