package test

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

type object = map[string]any

// dialect is how a host names the things that the scripted agent does.
type dialect struct {
	start, prompt, before, after, finish, interrupt, quit string
	read, write, shell, spawn, pathArgument               string
}

var dialects = map[string]dialect{
	"hermes": {
		"on_session_start", "pre_llm_call", "pre_tool_call", "post_tool_call", "on_session_end", "on_session_end", "on_session_finalize",
		"read_file", "write_file", "terminal", "delegate_task", "path",
	},
	"claude": {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "StopFailure", "SessionEnd", "Read", "Write", "Bash", "Agent", "file_path"},
	"codex":  {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "Interrupt", "SessionEnd", "view_image", "apply_patch", "Bash", "spawn_agent", "path"},
	"gemini": {
		"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "AfterAgent", "SessionEnd",
		"read_file", "write_file", "run_shell_command", "invoke_agent", "file_path",
	},
}

// agent does each tool's real work between the events that its host would send.
type agent struct {
	*world
	dialect
	host, session, child string
	turn                 string
	// asked is the prompt of the next turns, and answer their reply.
	asked, answer string
	// told is all the news that has reached the model, and shown all that has reached the person.
	told, shown string
	// requests are the lines that have asked the model for subjects.
	requests string
	// deliver replaces the hook.
	deliver func(payload object)
	pending object
}

// newAgent takes a name of the form SESSION, HOST/SESSION or HOST/SESSION/SUBAGENT.
func newAgent(w *world, name string) *agent {
	if !strings.Contains(name, "/") {
		name = "hermes/" + name
	}
	parts := append(strings.Split(name, "/"), "")
	return &agent{world: w, dialect: dialects[parts[0]], host: parts[0], session: parts[1], child: parts[2], asked: "a private prompt", answer: "done"}
}

func (a *agent) payload(event string, fields object) object {
	payload := object{"hook_event_name": event, "session_id": a.session, "cwd": a.dir}
	if a.child != "" {
		payload["agent_id"], payload["agent_type"] = a.child, "reviewer"
	}
	maps.Copy(payload, fields)
	if a.host == "hermes" {
		extra := object{"turn_id": a.turn}
		maps.Copy(extra, fields)
		payload["extra"] = extra
	}
	return payload
}

func (a *agent) send(event string, fields object) {
	if a.deliver != nil {
		a.deliver(a.payload(event, fields))
		return
	}
	payload, err := json.Marshal(a.payload(event, fields))
	must(a.t, err)
	r := a.run(string(payload), "hermes-git", "hook", a.host)
	var reply struct {
		Context  string `json:"context"`
		Message  string `json:"systemMessage"`
		Specific struct {
			Event   string `json:"hookEventName"`
			Context string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	decoder := json.NewDecoder(strings.NewReader(r.stdout))
	decoder.DisallowUnknownFields()
	if r.status != 0 || r.stderr != "" || r.stdout != "" && decoder.Decode(&reply) != nil {
		a.t.Fatalf("the hook for %s exited %d, and printed %q and %q", event, r.status, r.stdout, r.stderr)
	}
	if reply.Specific.Context != "" && (reply.Specific.Event != event || event == a.dialect.finish) {
		a.t.Fatalf("%s got context for %s", event, reply.Specific.Event)
	}
	a.shown += reply.Message
	for line := range strings.Lines(reply.Context + reply.Specific.Context) {
		if strings.Contains(line, "Commit: SUBJECT") {
			a.requests += line
		} else if !strings.HasPrefix(line, "Notes from hermes-git") {
			a.told += line
		}
	}
}

func (a *agent) begin() {
	if a.child != "" {
		a.send("SubagentStart", nil)
		return
	}
	if a.turn == "" {
		a.startSession()
	}
	a.turn = a.session + ":" + rand.Text()
	a.send(a.prompt, object{"user_message": a.asked, "prompt": a.asked})
}

// startSession lets the session's fetch end, as it does while a person types, unless a script is about that very wait.
func (a *agent) startSession() {
	defer func(w *world) { a.world = w }(a.world)
	patient := *a.world
	promptsAtOnce := slices.Contains(a.env, "PROMPT=at-once") || slices.Contains(a.env, "GIT_HOOK_BACKGROUND=on")
	patient.awaitsWorkers, a.world = patient.awaitsWorkers || !promptsAtOnce, &patient
	a.send(a.start, nil)
}

func (a *agent) finish() {
	if a.child != "" {
		a.send("SubagentStop", nil)
		return
	}
	if a.host == "hermes" && a.answer != "done" {
		a.send("post_llm_call", object{"assistant_response": a.answer})
	}
	a.send(a.dialect.finish, object{"completed": true, "prompt_response": a.answer, "last_assistant_message": a.answer})
}

func (a *agent) interrupt() {
	a.send(a.dialect.interrupt, object{"completed": true, "interrupted": true, "prompt_response": "[no response text]"})
}

func (a *agent) beginCall(tool string, input object) {
	a.pending = object{"tool_name": tool, "tool_input": input}
	if a.host != "gemini" {
		id := rand.Text()
		a.pending["tool_call_id"], a.pending["tool_use_id"] = id, id
	}
	a.send(a.before, a.pending)
}

func (a *agent) endCall() { a.send(a.after, a.pending) }

func (a *agent) beginEdit(name string) {
	input := object{a.pathArgument: a.path(name)}
	if a.host == "codex" {
		input = object{"command": "*** Begin Patch\n*** Update File: " + name + "\n*** End Patch\n"}
	}
	a.beginCall(a.dialect.write, input)
}

func (a *agent) write(name, content string) {
	a.beginEdit(name)
	a.world.write(name, content)
	a.endCall()
}

func (a *agent) edit(name, from, to string) {
	a.beginEdit(name)
	a.world.edit(name, from, to)
	a.endCall()
}

func (a *agent) shell(command string) {
	a.beginCall(a.dialect.shell, object{"command": command})
	if r := a.run("", "sh", "-c", command); r.status != 0 {
		a.t.Fatalf("%s: %s%s", command, r.stdout, r.stderr)
	}
	a.endCall()
}
