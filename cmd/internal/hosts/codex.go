package hosts

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

func init() {
	host := codex.host()
	host.Inspect = inspectCodex
	register(host)
}

var codex = dialect{
	name: "codex",
	events: []event{
		{name: "SessionStart", kind: porcelain.SessionStart, timeout: 30, person: true, model: true},
		{name: "UserPromptSubmit", kind: porcelain.TurnStart, timeout: 30, person: true, model: true},
		{name: "PreToolUse", kind: porcelain.BeforeTool, timeout: 30, person: true, model: true},
		{name: "PostToolUse", kind: porcelain.AfterTool, timeout: 30, person: true, model: true},
		{name: "Stop", kind: porcelain.TurnFinished, timeout: 30, person: true},
		{name: "SubagentStart", kind: porcelain.TurnStart, timeout: 30},
		{name: "SubagentStop", kind: porcelain.TurnFinished, timeout: 30, person: true},
		// More than 3 s on these two draws a warning at every start.
		{name: "Interrupt", kind: porcelain.TurnCutShort, timeout: 3, person: true},
		{name: "SessionEnd", kind: porcelain.SessionEnd, timeout: 3},
	},
	tools: []tool{
		{name: "view_image", kind: porcelain.ReadTool, doing: "reading", path: "path"},
		{name: "apply_patch", kind: porcelain.FileTool, doing: "editing", patch: "command"},
		{name: "Bash", kind: porcelain.ShellTool, doing: "running", command: "command"},
		{name: "collaborationspawn_agent", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "spawn_agent", kind: porcelain.SpawnTool, doing: "delegating"},
		{name: "collaborationwait_agent", doing: "waiting for a sub-agent"},
	},
	// Its matchers have no lookahead, so they cannot say "all but".
	afterMatcher: func([]tool) string { return "^(Bash|apply_patch|mcp__.*)$" },
	refine:       func(p *payload, m *Message) { m.Ignore = p.Remote || p.WorkspaceRemote },

	syntax: splice.JSON, folder: ".codex", file: "hooks.json",
	userFolder: func(env Env) string { return env.Getenv("CODEX_HOME") },
	next:       "Start codex and trust the new hooks when it asks, or with /hooks. Until then it skips them, and `codex exec` does so in silence.",
}

// inspectCodex can tell hooks that were never trusted. Whether a recorded trust still holds, only Codex knows.
func inspectCodex(env Env, target install.Target) []install.Problem {
	user, _ := codex.target(env, Placement{})
	config, _ := os.ReadFile(filepath.Join(filepath.Dir(user.Settings), "config.toml"))
	if strings.Contains(string(config), target.Settings+":") {
		return nil
	}
	return []install.Problem{{
		What: "Codex has not been told to trust the hooks in " + target.Settings + ", and skips them until it is",
		Fix:  "start codex, and trust them when it asks, or with /hooks", Warning: true,
	}}
}
