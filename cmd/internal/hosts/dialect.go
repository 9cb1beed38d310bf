package hosts

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/porcelain"
)

// dialect is a host whose payloads have the shape that Claude Code introduced. Our JavaScript plugins send it too.
type dialect struct {
	name   string
	events []event
	tools  []tool
	// timeout is that of most entries, in the host's unit.
	timeout int
	// resolve reads a path as the host's tools do. The default expands a leading ~.
	resolve func(env Env, path string) string
	// refine adds what the tables cannot say.
	refine func(p *payload, m *Message)
	// reply replaces Claude Code's form of reply.
	reply func(m Message, person, model string) []any

	// userFolder returns the user's own folder, and projectFolder is its like in a project.
	userFolder    func(env Env) string
	projectFolder string
	// settings describes the file in such a folder, with a relative path.
	settings install.Target
	// script is the plugin of a host that has no command hooks.
	script  string
	inspect func(env Env, target install.Target) []install.Problem
	next    string
}

// payload has the fields of all the dialects.
type payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`

	Agent  string `json:"agent_id"`
	Role   string `json:"agent_type"`
	Parent string `json:"parent_agent_id"`

	Prompt      string `json:"prompt"`
	PromptID    string `json:"prompt_id"`
	Reply       string `json:"last_assistant_message"`
	GeminiReply string `json:"prompt_response"`
	// Outcome, Aborted and Error are how a turn or a call ended, in the host's own words.
	Outcome string `json:"outcome"`
	Aborted bool   `json:"aborted"`
	Error   string `json:"error"`

	Tool      string          `json:"tool_name"`
	Call      string          `json:"tool_use_id"`
	ModelCall string          `json:"tool_call_id"`
	Input     arguments       `json:"tool_input"`
	Response  json.RawMessage `json:"tool_response"`
	Result    json.RawMessage `json:"tool_result"`
	Millis    float64         `json:"duration_ms"`

	Remote          bool `json:"tool_target_is_remote"`
	WorkspaceRemote bool `json:"workspace_tool_target_is_remote"`

	// These only help to tell which host sent it.
	Timestamp     any       `json:"timestamp"`
	TurnID        string    `json:"turn_id"`
	Extra         *struct{} `json:"extra"`
	CursorVersion any       `json:"cursor_version"`
}

func (d *dialect) host() Host {
	host := Host{Name: d.name, decode: d.decode, Reply: replyInDialect, Target: d.target, Inspect: d.inspect, Next: d.next, folder: d.userFolder}
	if d.reply != nil {
		host.Reply = d.reply
	}
	return host
}

// decode leaves turn ids out: a session of these hosts has one turn at a time.
func (d *dialect) decode(data []byte, env Env) (Message, error) {
	var p payload
	if err := decodeObject(data, &p); err != nil {
		return Message{}, err
	}
	if m, isStray := strayMessage(&p, d.name, env); isStray {
		return m, nil
	}
	row := findEvent(d.events, p.Event)
	m := Message{Name: p.Event, Event: porcelain.Event{
		Kind: row.kind, Host: d.name, Session: identifier(p.Session), Agent: identifier(p.Agent), Dir: env.directory(p.Cwd),
	}}
	isSubagent := p.Agent != ""
	if isSubagent {
		m.Event.Role = label(p.Role)
	}
	// Context in a sub-agent's event would go to the sub-agent, and its notes are its parent's.
	m.Readers.Model = row.model && !isSubagent
	m.Readers.Person = p.Event == "" || row.person && (!isSubagent || row.kind == porcelain.TurnFinished)
	switch {
	case row.isToolEvent():
		m.Event.Tool = d.call(&p, env)
		m.Event.Tool.Failed = row.failed
	case row.kind == porcelain.SessionStart:
		m.Event.Compacted = row.compacted || p.Source == "compact"
	case row.kind == porcelain.TurnStart:
		m.Event.Prompt = personsPrompt(p.Prompt)
	case row.kind == porcelain.TurnFinished:
		m.Event.Reply = cmp.Or(p.Reply, p.GeminiReply)
	}
	if d.refine != nil {
		d.refine(&p, &m)
	}
	return m, nil
}

func (d *dialect) call(p *payload, env Env) porcelain.Tool {
	resolve := Env.expand
	if d.resolve != nil {
		resolve = d.resolve
	}
	call := describeCall(d.tools, p.Tool, p.Input, env, resolve)
	call.CallID, call.Duration = identifier(p.Call), duration(p.Millis)
	if p.Call == "" {
		input, _ := json.Marshal(p.Input)
		call.CallID = fmt.Sprintf("%.12x", sha256.Sum256(append(input, p.Tool...)))
		if mayWrite(d.tools, p.Tool) {
			call.Name = label(p.Tool)
		}
	}
	return call
}

// addedContext is text for the model, in Claude Code's form.
type addedContext struct {
	Event string `json:"hookEventName,omitempty"`
	Text  string `json:"additionalContext"`
}

func replyInDialect(m Message, person, model string) []any {
	if person == "" && model == "" {
		return nil
	}
	reply := struct {
		Person string        `json:"systemMessage,omitempty"`
		Model  *addedContext `json:"hookSpecificOutput,omitempty"`
	}{Person: person}
	if model != "" {
		reply.Model = &addedContext{m.Name, forModel(model)}
	}
	return []any{reply}
}

func (d *dialect) target(env Env, where Placement) (install.Target, error) {
	if where.Profile != "" {
		return install.Target{}, errors.New("--profile is for Hermes only\nhint: hermes-git install " + d.name)
	}
	folder := d.userFolder(env)
	if where.Project != "" {
		folder = filepath.Join(where.Project, d.projectFolder)
	}
	t := d.settings
	t.Host, t.Folder, t.Blank = d.name, folder, cmp.Or(t.Blank, "{}\n")
	t.Shared = folder != d.userFolder(env)
	t.Settings, t.SkillDir = filepath.Join(folder, t.Settings), filepath.Join(folder, "skills")
	if wanted := entries(d.events, d.tools, d.timeout); d.script == "" {
		t.Entries = wanted
	} else {
		t.Layout, t.Plugin = install.PluginOnly, scriptPlugin(t.Settings, d.script, wanted)
	}
	return t, nil
}
