package hosts

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

var gemini = dialect{
	name: "gemini",
	events: []event{
		{name: "SessionStart", kind: porcelain.SessionStart, person: true, model: true},
		{name: "BeforeAgent", kind: porcelain.TurnStart, person: true, model: true},
		{name: "BeforeTool", kind: porcelain.BeforeTool, person: true},
		{name: "AfterTool", kind: porcelain.AfterTool, person: true, model: true},
		{name: "AfterAgent", kind: porcelain.TurnFinished, person: true},
		// An "auto" one comes before every request to the model, whether or not it compresses.
		{name: "PreCompress", kind: porcelain.SessionStart, compacted: true, matcher: "manual", optional: true},
		{name: "SessionEnd", kind: porcelain.SessionEnd, person: true},
	},
	timeout: 30_000, // milliseconds
	tools: []tool{
		{name: "read_file", kind: porcelain.ReadTool, doing: "reading", path: "file_path"},
		{name: "read_many_files", kind: porcelain.ReadTool, doing: "reading"},
		{name: "list_directory", kind: porcelain.ReadTool, doing: "searching", path: "dir_path"},
		{name: "glob", kind: porcelain.ReadTool, doing: "searching", path: "dir_path"},
		{name: "grep_search", kind: porcelain.ReadTool, doing: "searching", path: "dir_path"},
		{name: "write_file", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "replace", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "run_shell_command", kind: porcelain.ShellTool, doing: "running", command: "command", dir: "dir_path", background: "is_background"},
		{name: "invoke_agent", kind: porcelain.SpawnTool, doing: "delegating"},
		// It names a file, but only waits for the person, who may edit others meanwhile.
		{name: "exit_plan_mode"},
		{name: "enter_plan_mode"}, {name: "ask_user"}, {name: "write_todos"}, {name: "activate_skill"}, {name: "web_fetch"}, {name: "google_web_search"},
	},
	refine: refineGemini,

	userFolder:    func(env Env) string { return filepath.Join(env.folder("GEMINI_CLI_HOME", ""), ".gemini") },
	projectFolder: ".gemini",
	settings:      install.Target{Settings: "settings.json", Syntax: splice.JSONWithComments},
	inspect:       inspectGemini,
	next:          "Restart Gemini CLI.",
}

func refineGemini(p *payload, m *Message) {
	if m.Event.Kind == porcelain.TurnFinished && !geminiFinished(p) {
		m.Event.Kind = porcelain.TurnCutShort
	}
	if m.Event.Tool.Kind == porcelain.FileTool {
		readDisplayedFile(p.Response, &m.Event.Tool)
	}
}

// readDisplayedFile takes a file tool's true path from its result. Gemini corrects paths after the before-event.
func readDisplayedFile(response []byte, call *porcelain.Tool) {
	var result struct {
		Error   any `json:"error"`
		Display struct {
			Path     string  `json:"filePath"`
			Original *string `json:"originalContent"`
			IsNew    bool    `json:"isNewFile"`
		} `json:"returnDisplay"`
	}
	if decodeObject(response, &result) != nil {
		return
	}
	if result.Display.IsNew {
		result.Display.Original = new("")
	}
	call.Failed = call.Failed || result.Error != nil
	if result.Display.Path != "" {
		call.Changed = []porcelain.ChangedFile{{Path: result.Display.Path, Original: result.Display.Original}}
	}
}

// geminiFinished tells a finished turn from a failed one, which the UI also ends with AfterAgent.
func geminiFinished(p *payload) bool {
	for _, line := range slices.Backward(bytes.Split(tail(p.Transcript, 8<<20), []byte("\n"))) {
		var entry struct {
			Type      string            `json:"type"`
			ToolCalls []json.RawMessage `json:"toolCalls"`
		}
		if json.Unmarshal(line, &entry) == nil && slices.Contains([]string{"user", "gemini", "error"}, entry.Type) {
			return entry.Type == "gemini" && len(entry.ToolCalls) == 0
		}
	}
	return p.GeminiReply != "[no response text]"
}

// tail returns the end of a file, or nothing if that cannot be read.
func tail(name string, maxBytes int64) []byte {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-maxBytes), maxBytes))
	return data
}

func inspectGemini(env Env, _ install.Target) []install.Problem {
	if env.Getenv("GITHUB_SHA") == "" {
		return nil
	}
	return []install.Problem{{
		What: "GITHUB_SHA is set, so Gemini CLI hides the GIT_HOOK_ variables of the environment from its hooks",
		Fix:  "keep your settings in config.env, by setting each with hermes-git config --global", Warning: true,
	}}
}
