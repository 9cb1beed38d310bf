package hosts

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/porcelain"
)

// opencode's payloads come from plugins/opencode.js.
var opencode = dialect{
	name: "opencode",
	events: []event{
		{name: "chat.message", kind: porcelain.TurnStart, person: true, model: true},
		{name: "tool.execute.before", kind: porcelain.BeforeTool, person: true},
		{name: "tool.execute.after", kind: porcelain.AfterTool, person: true, model: true},
		{name: "tool.error", kind: porcelain.AfterTool, person: true, failed: true},
		{name: "session.idle", kind: porcelain.TurnFinished, person: true},
		{name: "session.compacted", kind: porcelain.SessionStart, compacted: true},
		{name: "dispose", kind: porcelain.SessionEnd, person: true},
	},
	tools: []tool{
		{name: "read", kind: porcelain.ReadTool, doing: "reading", path: "filePath"},
		{name: "grep", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "glob", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "list", kind: porcelain.ReadTool, doing: "searching", path: "path"},
		{name: "write", kind: porcelain.FileTool, doing: "editing", path: "filePath"},
		{name: "edit", kind: porcelain.FileTool, doing: "editing", path: "filePath"},
		{name: "apply_patch", kind: porcelain.FileTool, doing: "editing", patch: "patchText"},
		{name: "bash", kind: porcelain.ShellTool, doing: "running", command: "command", dir: "workdir"},
		{name: "task", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "todowrite"}, {name: "webfetch"}, {name: "websearch"}, {name: "skill"}, {name: "question"}, {name: "lsp"},
	},
	// To its tools, ~ is a name like any other.
	resolve: func(_ Env, path string) string { return path },
	refine:  refineOpenCode,

	userFolder:    func(env Env) string { return filepath.Join(env.folder("XDG_CONFIG_HOME", ".config"), "opencode") },
	projectFolder: ".opencode",
	settings:      install.Target{Settings: "plugins/hermes-git.js"},
	script:        opencodeScript,
	next:          "Restart OpenCode.",
}

func refineOpenCode(p *payload, m *Message) {
	// It goes idle however a turn ends.
	if m.Event.Kind == porcelain.TurnFinished && (p.Outcome != "stop" || p.Error != "") {
		m.Event.Kind = porcelain.TurnCutShort
	}
	// `opencode run` puts quotes around its prompt.
	if prompt, err := strconv.Unquote(m.Event.Prompt); err == nil && strings.HasPrefix(m.Event.Prompt, `"`) {
		m.Event.Prompt = prompt
	}
	m.Event.Tool.Denied = m.Event.Tool.Failed && strings.HasPrefix(p.Error, "The user rejected permission")
}
