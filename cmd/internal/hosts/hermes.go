package hosts

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
)

var hermes = Host{
	Name: "hermes", decode: decodeHermes, Reply: replyToHermes, Target: hermesTarget,
	Next: "Restart Hermes: it reads its hooks and plugins at start-up.",
}

var hermesTools = []tool{
	{name: "read_file", kind: porcelain.ReadTool, doing: "reading", path: "path"},
	{name: "search_files", kind: porcelain.ReadTool, doing: "searching", path: "path"},
	{name: "write_file", kind: porcelain.FileTool, doing: "editing", path: "path"},
	{name: "patch", kind: porcelain.FileTool, doing: "editing", path: "path", patch: "patch"},
	{name: "terminal", kind: porcelain.ShellTool, doing: "running", command: "command", dir: "workdir", background: "background"},
	{name: "execute_code", kind: porcelain.ShellTool, doing: "running code", code: "code"},
	{name: "process", doing: "tending a background command"},
	{name: "skill_manage", kind: porcelain.ShellTool, doing: "editing a skill"},
	{name: "skill_view", kind: porcelain.ReadTool, doing: "reading a skill"},
	{name: "memory", doing: "updating its memory"},
	{name: "delegate_task", kind: porcelain.SpawnTool, doing: "delegating"},
	{name: "web_search"}, {name: "web_extract"}, {name: "browser_.*"}, {name: "vision_analyze"}, {name: "session_search"},
	{name: "skills_list"}, {name: "todo"}, {name: "clarify"}, {name: "cronjob"}, {name: "send_message"},
}

var hermesEvents = []event{
	{name: "on_session_start", kind: porcelain.SessionStart},
	{name: "pre_llm_call", kind: porcelain.TurnStart, model: true},
	{name: "pre_tool_call", kind: porcelain.BeforeTool},
	{name: "post_tool_call", kind: porcelain.AfterTool},
	// It also follows a turn that hit the step limit, so it ends nothing.
	{name: "post_llm_call", kind: porcelain.Replied, optional: true},
	{name: "on_session_end", kind: porcelain.TurnFinished},
	{name: "on_session_finalize", kind: porcelain.SessionEnd},
	{name: "subagent_start", kind: porcelain.SubagentStart},
	// After a model error this is the child's only end event. If its turn has finished, there is nothing to cut short.
	{name: "subagent_stop", kind: porcelain.TurnCutShort, optional: true},
}

type hermesPayload struct {
	Event   string    `json:"hook_event_name"`
	Tool    string    `json:"tool_name"`
	Input   arguments `json:"tool_input"`
	Session string    `json:"session_id"`
	Cwd     string    `json:"cwd"`
	// Plugin is what our plugin knows, and a shell hook cannot.
	Plugin *struct {
		// Origin is where the session started. Dir is where it is now, if Hermes keeps track.
		Origin string `json:"origin"`
		Dir    string `json:"dir"`
		// Shows is true if the plugin can reach the person now.
		Shows bool `json:"shows"`
	} `json:"plugin"`
	Extra struct {
		Turn        string          `json:"turn_id"`
		Task        string          `json:"task_id"`
		Call        string          `json:"tool_call_id"`
		Status      string          `json:"status"`
		Result      string          `json:"result"`
		UserMessage string          `json:"user_message"`
		Reply       string          `json:"assistant_response"`
		History     json.RawMessage `json:"conversation_history"`
		Millis      float64         `json:"duration_ms"`
		Child       string          `json:"child_session_id"`
		ChildRole   string          `json:"child_role"`
		Completed   bool            `json:"completed"`
		Interrupted bool            `json:"interrupted"`
		Failed      bool            `json:"failed"`
	} `json:"extra"`
}

func decodeHermes(data []byte, env Env) (Message, error) {
	var p hermesPayload
	if err := decodeObject(data, &p); err != nil {
		return Message{}, err
	}
	row := findEvent(hermesEvents, p.Event)
	if other := new(payload); row.kind == "" && decodeObject(data, other) == nil {
		if m, isStray := strayMessage(other, "hermes", env); isStray {
			return m, nil
		}
	}
	ev := porcelain.Event{Kind: row.kind, Host: "hermes", Session: identifier(p.Session), Turn: identifier(p.Extra.Turn)}
	ev.Process, ev.Reply = env.Parent, p.Extra.Reply
	ev.Dir, ev.DirIsOrigin = hermesDirectory(p, env)
	switch ev.Kind {
	case porcelain.TurnStart:
		ev.Hidden = strings.HasPrefix(p.Extra.UserMessage, "Review the conversation above")
		ev.Compacted = forgotSubjectRequest(p.Extra.History)
		if !ev.Hidden {
			ev.Prompt = personsPrompt(p.Extra.UserMessage)
		}
	case porcelain.Replied:
		ev.Reply = earlierReplies(p.Extra.History) + ev.Reply
	case porcelain.TurnCutShort:
		ev.Session, ev.Turn = identifier(p.Extra.Child), ""
	case porcelain.TurnFinished:
		if !p.Extra.Completed || p.Extra.Interrupted || p.Extra.Failed {
			ev.Kind = porcelain.TurnCutShort
		}
	case porcelain.SubagentStart:
		ev.Agent, ev.Role, ev.Turn = identifier(p.Extra.Child), label(p.Extra.ChildRole), ""
		if ev.Agent == "" {
			ev.Kind = ""
		}
	case porcelain.BeforeTool, porcelain.AfterTool:
		ev.Tool = hermesCall(p, env)
	}
	backend := strings.ToLower(env.Getenv("TERMINAL_ENV"))
	return Message{
		Event: ev, Name: p.Event,
		Readers: porcelain.Readers{Model: row.model, Person: p.Plugin != nil && p.Plugin.Shows, NoPerson: p.Plugin == nil},
		Ignore:  p.Session == "test-session" || p.Session == "parent-sess" || backend != "" && backend != "local",
	}, nil
}

// forgotSubjectRequest stands in for the event of a compaction, which Hermes lacks. It also
// covers the releases that drop a hook's context from the conversation after each turn.
func forgotSubjectRequest(history []byte) bool {
	return len(history) > len("null") && !bytes.Contains(history, []byte("Commit: SUBJECT"))
}

// earlierReplies returns the turn's other replies, each with a newline. Hermes may answer one by
// sending the model back to verify its work, and the last reply then need not repeat the subject.
func earlierReplies(history []byte) (replies string) {
	var messages []struct {
		Role, Content string
		Calls         []struct{} `json:"tool_calls"`
	}
	_ = json.Unmarshal(history, &messages) // A content that is no text stays empty.
	for _, m := range slices.Backward(messages[:max(0, len(messages)-1)]) {
		if m.Role == "user" {
			break
		}
		if m.Role == "assistant" && len(m.Calls) == 0 {
			replies = m.Content + "\n" + replies
		}
	}
	return replies
}

// hermesDirectory returns the session's directory, or where it started if that is all that is known.
// The payload's cwd is only that of Hermes' process.
func hermesDirectory(p hermesPayload, env Env) (dir string, isOrigin bool) {
	origins := []string{env.Getenv("TERMINAL_CWD"), p.Cwd}
	if p.Plugin != nil {
		if filepath.IsAbs(p.Plugin.Dir) {
			return env.directory(p.Plugin.Dir), false
		}
		origins = slices.Insert(origins, 0, p.Plugin.Origin)
	}
	return isolatedWorktree(env.directory(origins...), p), true
}

// isolatedWorktree finds the worktree that Hermes makes for a sub-agent, which no payload names.
func isolatedWorktree(dir string, p hermesPayload) string {
	if task := p.Extra.Task; task != "" && task != p.Session && !strings.Contains(task, "/") {
		for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
			isolated := filepath.Join(top, ".worktrees", "subagent-"+task)
			if _, err := os.Stat(isolated); err == nil {
				return isolated
			}
		}
	}
	return dir
}

func hermesCall(p hermesPayload, env Env) porcelain.Tool {
	call := describeCall(hermesTools, p.Tool, p.Input, env, Env.expand)
	call.CallID, call.Duration = identifier(p.Extra.Call), duration(p.Extra.Millis)
	switch p.Tool {
	case "skill_manage":
		call.Dir = filepath.Join(env.HermesHome, "skills")
	case "skill_view":
		call.Paths = []string{filepath.Join(env.HermesHome, "skills")}
	case "delegate_task":
		if slices.Contains([]string{"list", "steer", "stop"}, p.Input.text("action")) {
			call.Kind = ""
		}
	}
	var result struct {
		Files []string `json:"files_modified"`
		Cwd   string   `json:"cwd"`
		Error string   `json:"error"`
	}
	_ = decodeObject([]byte(p.Extra.Result), &result) // A denied call's result is prose.
	call.Denied, call.Failed = p.Extra.Status == "blocked", p.Extra.Status == "error" || result.Error != ""
	for _, file := range result.Files {
		call.Changed = append(call.Changed, porcelain.ChangedFile{Path: file})
	}
	call.MovesShell = p.Tool == "terminal"
	if call.MovesShell {
		call.EndDir = result.Cwd
	}
	return call
}

// replyToHermes has a message for the person only if the plugin asked for one.
func replyToHermes(m Message, person, model string) []any {
	reply := struct {
		Context string `json:"context,omitempty"`
		Message string `json:"message,omitempty"`
	}{}
	if m.Readers.Person {
		reply.Message = person
	}
	if model != "" {
		reply.Context = forModel(model)
	}
	if reply.Context == "" && reply.Message == "" {
		return nil
	}
	return []any{reply}
}
