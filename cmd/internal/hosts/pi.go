package hosts

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/porcelain"
)

// pi's payloads come from plugins/pi.js.
var pi = dialect{
	name: "pi",
	events: []event{
		{name: "before_agent_start", kind: porcelain.TurnStart, person: true, model: true},
		{name: "tool_call", kind: porcelain.BeforeTool, person: true},
		{name: "tool_result", kind: porcelain.AfterTool, person: true, model: true},
		{name: "agent_settled", kind: porcelain.TurnFinished, person: true},
		{name: "session_compact", kind: porcelain.SessionStart, compacted: true},
		{name: "session_shutdown", kind: porcelain.SessionEnd, person: true},
	},
	tools: []tool{
		{name: "read", kind: porcelain.ReadTool, doing: "reading", path: "path"},
		{name: "grep", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "find", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "ls", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "write", kind: porcelain.FileTool, doing: "editing", path: "path"},
		{name: "edit", kind: porcelain.FileTool, doing: "editing", path: "path"},
		{name: "bash", kind: porcelain.ShellTool, doing: "running", command: "command"},
		{name: "powershell", kind: porcelain.ShellTool, doing: "running a command", code: "command"},
	},
	resolve: resolveAsPi,
	refine:  refinePi,

	userFolder:    func(env Env) string { return env.folder("PI_CODING_AGENT_DIR", ".pi/agent") },
	projectFolder: ".pi",
	settings:      install.Target{Settings: "extensions/hermes-git.js"},
	script:        piScript,
	next:          "Restart Pi. It loads a project's extensions only in a trusted folder.",
}

func refinePi(p *payload, m *Message) {
	if m.Event.Kind == porcelain.TurnFinished && (p.Outcome != "completed" || p.Aborted) {
		m.Event.Kind = porcelain.TurnCutShort
	}
	m.Event.Tool.Failed = m.Event.Kind == porcelain.AfterTool && p.Outcome == "error"
}

// resolveAsPi makes the corrections that Pi makes to a path, and reports nowhere.
func resolveAsPi(env Env, path string) string {
	const oghamSpace = '\u1680' // the only kind of space that Pi keeps
	path = strings.TrimPrefix(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Zs, r) && r != oghamSpace {
			return ' '
		}
		return r
	}, path), "@")
	if address, err := url.Parse(path); err == nil && strings.HasPrefix(path, "file://") {
		return address.Path
	}
	return env.expand(path)
}
