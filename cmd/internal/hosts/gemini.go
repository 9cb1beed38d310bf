package hosts

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

func init() { register(gemini.host()) }

var gemini = dialect{
	name: "gemini",
	// Its timeouts are in milliseconds.
	events: []event{
		{name: "SessionStart", kind: porcelain.SessionStart, timeout: 30_000, person: true, model: true},
		{name: "BeforeAgent", kind: porcelain.TurnStart, timeout: 30_000, person: true, model: true},
		{name: "BeforeTool", kind: porcelain.BeforeTool, timeout: 30_000, person: true},
		{name: "AfterTool", kind: porcelain.AfterTool, timeout: 30_000, person: true, model: true},
		{name: "AfterAgent", kind: porcelain.TurnFinished, timeout: 30_000, person: true},
		{name: "SessionEnd", kind: porcelain.SessionEnd, timeout: 3_000, person: true},
	},
	tools: []tool{
		{name: "read_file", kind: porcelain.ReadTool, doing: "reading", path: "file_path"},
		{name: "read_many_files", kind: porcelain.ReadTool, doing: "reading"},
		{name: "list_directory", kind: porcelain.ReadTool, doing: "searching", path: "dir_path"},
		{name: "glob", kind: porcelain.ReadTool, doing: "searching", path: "dir_path"},
		{name: "grep_search", kind: porcelain.ReadTool, doing: "searching", path: "dir_path"},
		{name: "write_file", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "replace", kind: porcelain.FileTool, doing: "editing", path: "file_path"},
		{name: "run_shell_command", kind: porcelain.ShellTool, doing: "running", command: "command", dir: "dir_path"},
		{name: "invoke_agent", kind: porcelain.SpawnTool, doing: "delegating"},
	},
	afterMatcher: allBut,
	refine:       refineGemini,

	syntax: splice.JSONWithComments, folder: ".gemini", file: "settings.json",
	userFolder: func(env Env) string { return filepath.Join(env.Getenv("GEMINI_CLI_HOME"), ".gemini") },
	next:       "Restart Gemini CLI.",
}

func refineGemini(p *payload, m *Message) {
	if m.Event.Kind == porcelain.TurnFinished && !geminiFinished(p) {
		m.Event.Kind = porcelain.TurnCutShort
	}
	call := &m.Event.Tool
	var result struct {
		Error   any `json:"error"`
		Display struct {
			Path     string  `json:"filePath"`
			Original *string `json:"originalContent"`
			IsNew    bool    `json:"isNewFile"`
		} `json:"returnDisplay"`
	}
	if call.Kind != porcelain.FileTool || decodeObject(p.Response, &result) != nil {
		return
	}
	if result.Display.IsNew {
		result.Display.Original = new("")
	}
	// Gemini corrects paths after BeforeTool, so only the result has the true one.
	if call.Failed = result.Error != nil; result.Display.Path != "" {
		call.Changed = []porcelain.ChangedFile{{Path: result.Display.Path, Original: result.Display.Original}}
	}
}

// geminiFinished tells a finished turn from a failed one, which the UI also ends with AfterAgent.
func geminiFinished(p *payload) bool {
	for _, line := range slices.Backward(bytes.Split(tail(p.Transcript), []byte("\n"))) {
		var entry struct {
			Type      string            `json:"type"`
			ToolCalls []json.RawMessage `json:"toolCalls"`
		}
		if json.Unmarshal(line, &entry) == nil && slices.Contains([]string{"user", "gemini", "error"}, entry.Type) {
			return entry.Type == "gemini" && len(entry.ToolCalls) == 0
		}
	}
	return p.Reply != "[no response text]"
}

func tail(name string) []byte {
	const limit = 8 << 20
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-limit), limit))
	return data
}
