package hosts

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

// dialect is a host whose payloads, replies and settings have the shape that Claude Code introduced.
type dialect struct {
	name   string
	events []event
	tools  []tool
	// afterMatcher picks the tools that need an after-event.
	afterMatcher func(table []tool) string
	// refine adds what the tables cannot say.
	refine func(p *payload, m *Message)

	syntax splice.Syntax
	// folder holds the settings file, under the home directory or a project.
	folder, file string
	// userFolder is where the user's own folder is, if a variable has moved it.
	userFolder func(env Env) string
	next       string
}

// event is a row of a host's table of events.
type event struct {
	name    string
	kind    porcelain.EventKind
	timeout int
	// person and model say whom a reply to the event reaches, without prolonging the turn.
	person, model bool
}

type payload struct {
	Event      string          `json:"hook_event_name"`
	Session    string          `json:"session_id"`
	Cwd        string          `json:"cwd"`
	Agent      string          `json:"agent_id"`
	Role       string          `json:"agent_type"`
	Tool       string          `json:"tool_name"`
	Call       string          `json:"tool_use_id"`
	Input      arguments       `json:"tool_input"`
	Response   json.RawMessage `json:"tool_response"`
	Transcript string          `json:"transcript_path"`
	Reply      string          `json:"prompt_response"`

	Remote          bool `json:"tool_target_is_remote"`
	WorkspaceRemote bool `json:"workspace_tool_target_is_remote"`
}

func (d dialect) host() Host {
	return Host{Name: d.name, Decode: d.decode, Reply: replyInDialect, Target: d.target, Next: d.next}
}

// decode leaves turn ids out: a session of these hosts has one turn at a time.
func (d dialect) decode(data []byte, env Env) (Message, error) {
	var p payload
	if err := decodeObject(data, &p); err != nil {
		return Message{}, err
	}
	m := Message{Name: p.Event, Readers: porcelain.Readers{Person: p.Event == ""}, Event: porcelain.Event{
		Host: d.name, Session: identifier(p.Session), Agent: identifier(p.Agent), Dir: env.directory(p.Cwd),
	}}
	if p.Agent != "" {
		m.Event.Role = label(p.Role)
	}
	i := slices.IndexFunc(d.events, func(e event) bool { return e.name == p.Event })
	if i < 0 {
		return m, nil
	}
	row := d.events[i]
	m.Event.Kind = row.kind
	// Context in a sub-agent's event would go to the sub-agent, and its notes are its parent's.
	m.Readers = porcelain.Readers{Person: row.person && (p.Agent == "" || row.kind == porcelain.TurnFinished), Model: row.model && p.Agent == ""}
	if row.kind == porcelain.BeforeTool || row.kind == porcelain.AfterTool {
		m.Event.Tool = describeCall(d.tools, p.Tool, p.Input, env)
		if m.Event.Tool.CallID = identifier(p.Call); p.Call == "" {
			input, _ := json.Marshal(p.Input)
			m.Event.Tool.CallID = fmt.Sprintf("%.12x", sha256.Sum256(append(input, p.Tool...)))
		}
	}
	d.refine(&p, &m)
	return m, nil
}

func replyInDialect(m Message, person, model string) any {
	type context struct {
		Event string `json:"hookEventName"`
		Text  string `json:"additionalContext"`
	}
	if person == "" && model == "" {
		return nil
	}
	reply := struct {
		Person string   `json:"systemMessage,omitempty"`
		Model  *context `json:"hookSpecificOutput,omitempty"`
	}{Person: person}
	if model != "" {
		reply.Model = &context{m.Name, forModel(model)}
	}
	return reply
}

func (d dialect) target(env Env, where Placement) (install.Target, error) {
	if where.Profile != "" {
		return install.Target{}, errors.New("--profile is for Hermes only\nhint: hermes-git install " + d.name)
	}
	folder := filepath.Join(env.Home, d.folder)
	if moved := settings.ExpandHome(env.Home, d.userFolder(env)); filepath.IsAbs(moved) {
		folder = moved
	}
	if where.Project != "" {
		folder = filepath.Join(where.Project, d.folder)
	}
	target := install.Target{Host: d.name, Syntax: d.syntax, Settings: filepath.Join(folder, d.file), SkillDir: filepath.Join(folder, "skills")}
	for _, row := range d.events {
		entry := install.Entry{Event: row.name, Timeout: row.timeout}
		if row.kind == porcelain.AfterTool {
			entry.Matcher = d.afterMatcher(d.tools)
		}
		target.Entries = append(target.Entries, entry)
	}
	return target, nil
}
