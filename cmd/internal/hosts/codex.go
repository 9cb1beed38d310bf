package hosts

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

var codex = dialect{
	name: "codex",
	events: []event{
		{name: "SessionStart", kind: porcelain.SessionStart, person: true, model: true},
		{name: "UserPromptSubmit", kind: porcelain.TurnStart, person: true, model: true},
		// Its matchers have no lookahead, so they cannot say "all but".
		{name: "PreToolUse", kind: porcelain.BeforeTool, person: true, model: true, matcher: "^(Bash|apply_patch|view_image|.*spawn_agent|mcp__.*)$"},
		{name: "PostToolUse", kind: porcelain.AfterTool, person: true, model: true, matcher: "^(Bash|apply_patch|mcp__.*)$"},
		{name: "Stop", kind: porcelain.TurnFinished, person: true},
		{name: "SubagentStart", kind: porcelain.TurnStart},
		{name: "SubagentStop", kind: porcelain.TurnFinished, person: true},
		// More than 3 s on these two draws a warning at every start.
		{name: "Interrupt", kind: porcelain.TurnCutShort, timeout: 3, person: true},
		{name: "SessionEnd", kind: porcelain.SessionEnd, timeout: 3},
	},
	timeout: 30,
	tools: []tool{
		{name: "view_image", kind: porcelain.ReadTool, doing: "reading", path: "path"},
		{name: "apply_patch", kind: porcelain.FileTool, doing: "editing", patch: "command"},
		{name: "Bash", kind: porcelain.ShellTool, doing: "running", command: "command"},
		{name: "collaborationspawn_agent", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "spawn_agent", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "collaborationwait_agent", doing: "waiting for a sub-agent"},
	},
	refine: func(p *payload, m *Message) { m.Ignore = p.Remote || p.WorkspaceRemote },

	userFolder:    codexHome,
	projectFolder: ".codex",
	settings:      install.Target{Settings: "hooks.json", Syntax: splice.JSON},
	inspect:       inspectCodex,
	next:          "Start codex and trust the new hooks when it asks, or with /hooks. Until then it skips them, and `codex exec` does so in silence.",
}

func codexHome(env Env) string { return env.folder("CODEX_HOME", ".codex") }

// inspectCodex can tell hooks that were never trusted. Whether a recorded trust still holds, only Codex knows.
func inspectCodex(env Env, target install.Target) []install.Problem {
	config, _ := os.ReadFile(filepath.Join(codexHome(env), "config.toml"))
	if strings.Contains(string(config), target.Settings+":") {
		return nil
	}
	return []install.Problem{{
		What: "Codex has not been told to trust the hooks in " + target.Settings + ", and skips them until it is",
		Fix:  "start codex, and trust them when it asks, or with /hooks", Warning: true,
	}}
}
