package hosts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
)

// Hosts with no adapter, which run the entries of others.
const (
	cursor = "cursor"
	vscode = "vscode"
)

// transcriptFolders tells a host by where it keeps its conversations.
var transcriptFolders = []struct{ part, host string }{
	{"/github.copilot-chat/", vscode},
	{"/.claude/projects/", "claude"},
	{"/.codex/sessions/", "codex"},
	{"/.gemini/tmp/", "gemini"},
	{"/.qwen/projects/", "qwen"},
	{"/.copilot/session-state/", "copilot"},
}

// vscodeTools are the tools with which VS Code changes files. No other host has these names.
var vscodeTools = []string{
	"create_file", "create_directory", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file",
	"edit_notebook_file", "run_in_terminal", "createFile", "editFiles", "runTerminalCommand",
}

// sender tells which host a payload came from. Some hosts run the entries of others, with
// tools and arguments of their own, and reading those as the named host's would publish half a turn.
func sender(p *payload, named string) string {
	stamped := p.Timestamp != nil
	mayBeVSCode := named == "copilot" || named == "claude" && stamped
	switch {
	case p.CursorVersion != nil:
		return cursor
	case strings.Contains(p.Call, "__vscode-"), mayBeVSCode && slices.Contains(vscodeTools, p.Tool):
		return vscode
	case p.Extra != nil && (named == "hermes" || findEvent(hermesEvents, p.Event).kind != ""):
		return "hermes"
	}
	transcript := strings.ToLower(p.Transcript)
	for _, folder := range transcriptFolders {
		if strings.Contains(transcript, folder.part) {
			return folder.host
		}
	}
	neverStamps := named != "gemini" && named != "qwen" && named != "copilot"
	hasCopilotsTool := slices.ContainsFunc(copilot.tools, func(t tool) bool { return t.name == p.Tool && t.kind != "" })
	switch {
	case stamped && (neverStamps || hasCopilotsTool):
		return "copilot"
	case named == "claude" && p.TurnID != "" && p.PromptID == "":
		return "codex"
	}
	return named
}

// strayMessage returns the message for a payload that another host sent, if one did.
func strayMessage(p *payload, named string, env Env) (m Message, isStray bool) {
	from := sender(p, named)
	return Message{Ignore: true, Stray: from, Event: porcelain.Event{Dir: env.Dir}}, from != named
}

// A Stray records that one host has run the entries of another.
type Stray struct{ Sender, Named string }

// strayMemory is how long a Stray is remembered after its last payload.
const strayMemory = 7 * 24 * time.Hour

func strayFolder(stateDir string) string { return filepath.Join(stateDir, "strays") }

// Record keeps the stray as an empty file, and reports whether it is news.
func (s Stray) Record(stateDir string) (isNews bool) {
	path := filepath.Join(strayFolder(stateDir), s.Sender+"-as-"+s.Named)
	if now := time.Now(); os.Chtimes(path, now, now) == nil {
		return false
	}
	// If it cannot be kept, it is news again next time.
	if os.MkdirAll(strayFolder(stateDir), 0o700) == nil {
		_ = os.WriteFile(path, nil, 0o600)
	}
	return true
}

// String says what happened.
func (s Stray) String() string {
	return s.Sender + " has run the hooks that were installed for " + s.Named + ", which sync nothing for it"
}

// Strays lists the recent ones.
func Strays(stateDir string) []Stray {
	var strays []Stray
	files, _ := os.ReadDir(strayFolder(stateDir))
	for _, file := range files {
		from, named, ok := strings.Cut(file.Name(), "-as-")
		if info, err := file.Info(); ok && err == nil && time.Since(info.ModTime()) < strayMemory {
			strays = append(strays, Stray{from, named})
		}
	}
	return strays
}
