package hosts

import (
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

var copilot = dialect{
	name: "copilot",
	// These spellings get payloads with Claude Code's names. ErrorOccurred ends nothing, since a retry may follow.
	events: []event{
		// It comes with the first prompt.
		{name: "SessionStart", kind: porcelain.SessionStart, person: true, model: true, redundant: true},
		{name: "UserPromptSubmit", kind: porcelain.TurnStart, person: true, model: true},
		{name: "PreToolUse", kind: porcelain.BeforeTool, person: true, model: true},
		{name: "PostToolUse", kind: porcelain.AfterTool, person: true, model: true},
		{name: "PostToolUseFailure", kind: porcelain.AfterTool, person: true, model: true, failed: true},
		{name: "Stop", kind: porcelain.TurnFinished, person: true},
		{name: "PreCompact", kind: porcelain.SessionStart, compacted: true, optional: true},
		{name: "SessionEnd", kind: porcelain.SessionEnd},
	},
	timeout: 30,
	tools: []tool{
		{name: "Read", kind: porcelain.ReadTool, doing: "reading", path: "path"},
		{name: "Grep", kind: porcelain.ReadTool, doing: "searching", path: "paths"},
		{name: "Glob", kind: porcelain.ReadTool, doing: "searching", path: "paths"},
		{name: "Write", kind: porcelain.FileTool, doing: "editing", path: "path"},
		{name: "Edit", kind: porcelain.FileTool, doing: "editing", path: "path", patch: wholeInput},
		{name: "Bash", kind: porcelain.ShellTool, doing: "running", command: "command"},
		{name: "Agent", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "read_bash"}, {name: "list_bash"}, {name: "stop_bash"}, {name: "read_agent"}, {name: "list_agents"},
		{name: "WebFetch"}, {name: "WebSearch"}, {name: "TodoWrite"}, {name: "AskUserQuestion"}, {name: "report_intent"}, {name: "skill"},
	},
	refine: refineCopilot,
	reply:  replyToCopilot,

	userFolder:    func(env Env) string { return env.folder("COPILOT_HOME", ".copilot") },
	projectFolder: ".github",
	settings:      install.Target{Settings: "hooks/hermes-git.json", Layout: install.OwnFile, Syntax: splice.JSON, Blank: "{\n  \"version\": 1\n}\n"},
	next:          "Restart Copilot CLI. It runs a project's hooks only in a trusted folder.",
}

func refineCopilot(p *payload, m *Message) {
	// Stop has no reply, and the transcript gets it only after Stop.
	m.Event.RepliesUnseen = true
	// A sub-agent gives its own id as the session's.
	if p.Parent != "" {
		m.Event.Session = identifier(p.Parent)
	}
	if p.Tool == "Bash" {
		m.Event.Tool.Background = copilotCommandGoesOn(p)
	}
}

// copilotCommandGoesOn tells a command that is still running. That is also so if it is slow, or the person types meanwhile.
func copilotCommandGoesOn(p *payload) bool {
	var result struct {
		Text string `json:"text_result_for_llm"`
	}
	if decodeObject(p.Result, &result) != nil || result.Text == "" {
		return p.Input.text("mode") == "async"
	}
	return !strings.Contains(result.Text, "completed with exit code")
}

// replyToCopilot reaches the person by a progress line, since Copilot never shows a systemMessage.
func replyToCopilot(m Message, person, model string) []any {
	var lines []any
	if person != "" {
		lines = append(lines, struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		}{"progress", person})
	}
	switch {
	case model == "":
		return lines
	case m.Event.Kind == porcelain.BeforeTool:
		// Only here does it take Claude Code's form.
		return append(lines, replyInDialect(m, "", model)...)
	}
	return append(lines, addedContext{Text: forModel(model)})
}
