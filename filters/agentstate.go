package filters

import (
	"path/filepath"
	"slices"
	"strings"
)

var (
	stateAtAnyDepth = globsOf(
		"credentials/", "secrets/", "mcp-tokens/", "sessions/", "memories/", "state/",
		"hmc_state/", "logs/", "cache/", "cost-snapshots/", "*.pid", "*.log",
	)
	// Names of files and folders directly under a Hermes home.
	stateAtTop = globsOf(
		// Settings and secrets.
		"config.yaml", "config.yaml.*", "*.db*", "auth", "auth.*", "webhook_subscriptions.json",
		"google_*.json", "slack_tokens.json", "honcho.json", "mem0.json", "supermemory.json",
		"shared", "vault", "pairing", "platforms", "whatsapp", "weixin", "matrix",
		"google_chat_user_*", "hindsight", "proxy", "home", "browser*", "chrome-debug", "desktop-ssh",
		// Copies of those.
		"backups", "state-snapshots", "profile-exports", "checkpoints", "sandboxes",
		// Conversations.
		"pastes", "images", "pending*", "session-exports", "spawn-trees", "moa-traces", "hook_outputs",
		"cron", "channel_*.json", "feishu_*.json", "*_threads.json", "kanban", "plugin-data",
		// Run-time files.
		"shell-hooks-allowlist.json*", "active_profile", "processes.json", "gateway*", "terminal-sessions",
		"runtime", "telemetry", "tmp", "*_cache", "*_cache.*", "*_snapshots.json", "*.lock",
		// Installed code.
		"hermes-agent", "bin", "node", "lsp", "mcp-installs",
	)
	// Names directly under another host's folder. Its settings, instructions, skills, commands and hooks are ordinary work.
	stateOfOtherHosts = globsOf(
		// Logins and accounts.
		"auth.json*", ".credentials*", "oauth_creds.json*", "mcp-auth.json", "mcp-oauth*", "google_account*", "config.json", ".claude.json*", "secrets",
		"installation_id", "user_id",
		// Conversations, and copies of what they touched.
		"projects", "projects.json", "sessions", "archived_sessions", "session[-_]*", "transcripts", "chats", "*.jsonl", "history", "*-history*", "history-*",
		"storage", "snapshot", "shell[-_]snapshots", "tool-output", "todos", "tasks", "teams", "plans", "memories", "backups", "*.sqlite*", "*.db", "*.db-*",
		// Run-time files.
		"log", "logs", "*.log", "debug", "tmp", ".tmp", "cache", "*[-_]cache", "*[-_]cache.*", "ide", "statsig", "telemetry", "usage-data", "state.json", "*.lock",
	)
)

// AgentState reports whether the absolute path file is among a host's secrets, conversations or run-time files, or hermes-git's own state.
func (s Scope) AgentState(file string) bool {
	return s.hermesState(file) || within(s.StateDir, file) || s.otherHostsState(file)
}

func (s Scope) otherHostsState(file string) bool {
	return s.HostFolders != nil && slices.ContainsFunc(s.HostFolders(), func(folder string) bool {
		rest, hasPrefix := strings.CutPrefix(file, folder)
		if inFolder, ok := strings.CutPrefix(rest, "/"); hasPrefix && ok {
			top, _, _ := strings.Cut(inFolder, "/")
			return stateOfOtherHosts.match(top)
		}
		// Claude Code keeps its account in ~/.claude.json, and makes copies of that.
		return hasPrefix && strings.HasPrefix(rest, ".json")
	})
}

func (s Scope) hermesState(file string) bool {
	inHome, ok := below(HermesRoot(s.HermesHome), file)
	if !ok {
		return false
	}
	// A workspace that holds the whole home exempts nothing: the secrets are in it.
	if slices.ContainsFunc(s.Workspaces, func(workspace string) bool {
		return within(workspace, file) && !within(workspace, s.HermesHome)
	}) {
		return false
	}
	if parts := strings.SplitN(inHome, "/", 3); len(parts) == 3 && strings.EqualFold(parts[0], "profiles") {
		inHome = parts[2]
	}
	top, rest, _ := strings.Cut(inHome, "/")
	hiddenInSkills := strings.EqualFold(top, "skills") && strings.HasPrefix(rest, ".")
	hidden := strings.HasPrefix(top, ".") && !Match(".git*", top) || Match(".git-credentials", top)
	return hidden || hiddenInSkills || stateAtTop.match(top) || stateAtAnyDepth.match(inHome)
}

// HermesRoot returns the home that a Hermes profile belongs to, or home itself
// if it is not a profile.
func HermesRoot(home string) string {
	if parent := filepath.Dir(home); filepath.Base(parent) == "profiles" {
		return filepath.Dir(parent)
	}
	return home
}
