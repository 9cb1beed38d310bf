package session

import (
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// EventKind is a moment in an agent's life, whatever its host calls it.
type EventKind string

// The kinds of Event.
const (
	SessionStart EventKind = "session-start"
	SessionEnd   EventKind = "session-end"
	TurnStart    EventKind = "turn-start"
	TurnFinished EventKind = "turn-finished"
	TurnCutShort EventKind = "turn-cut-short"
	BeforeTool   EventKind = "before-tool"
	AfterTool    EventKind = "after-tool"
	// SubagentStart comes in the parent's session, for a sub-agent with a session id of its own.
	SubagentStart EventKind = "subagent-start"
	// Replied only carries the model's reply, for a host whose turn end has none.
	Replied EventKind = "replied"
)

// Event is something that an agent has done or is about to do.
type Event struct {
	Kind    EventKind `json:"kind"`
	Host    string    `json:"host"`
	Session string    `json:"session"`
	// Agent names a sub-agent that shares its parent's session id, or the new session of a SubagentStart.
	Agent string `json:"agent,omitempty"`
	Role  string `json:"role,omitempty"`
	// Turn is set by hosts whose turns overlap. It must be unique among all of the host's sessions.
	Turn string `json:"turn,omitempty"`
	// PromptID is set by a host that repeats a turn's start. A start with the same id as the last is none.
	PromptID string `json:"prompt_id,omitempty"`
	// Hidden marks the start of a turn that runs beside the conversation.
	Hidden bool `json:"hidden,omitempty"`
	// Dir is the absolute directory that anchors relative paths.
	Dir string `json:"dir"`
	// DirIsOrigin says that Dir is only where the session started, and that shell calls move it.
	DirIsOrigin bool `json:"dir_is_origin,omitempty"`
	// Process is the host's process id, if known. The moves of a shell last only as long as that.
	Process int `json:"process,omitempty"`
	// Late events come after the fact. Sent is when the host sent such an event.
	Late bool      `json:"late,omitempty"`
	Sent time.Time `json:"sent,omitzero"`
	// Prompt is the person's, and Reply the model's last. Neither is stored with the event.
	Prompt string `json:"-"`
	Reply  string `json:"-"`
	// RepliesUnseen is true for a host that never passes a reply on.
	RepliesUnseen bool `json:"replies_unseen,omitempty"`
	// Compacted is true if the model's context has just been cut down.
	Compacted bool `json:"compacted,omitempty"`
	Tool      Tool `json:"tool,omitzero"`
}

// ToolKind says what a tool can do to files.
type ToolKind string

// The kinds of Tool. One with no kind touches no file.
const (
	ReadTool  ToolKind = "read"
	FileTool  ToolKind = "file"
	ShellTool ToolKind = "shell"
	SpawnTool ToolKind = "spawn"
)

// Tool is one tool call.
type Tool struct {
	Kind ToolKind `json:"kind,omitempty"`
	// CallID pairs the before-event with the after-event.
	CallID string `json:"call_id,omitempty"`
	// Name is set where CallID is made from the input, which another hook may rewrite between the two events.
	Name string `json:"name,omitempty"`
	// Dir is the call's own working directory, if it has one.
	Dir string `json:"dir,omitempty"`
	// Paths are a FileTool's files, or the places that another tool names.
	Paths []string `json:"paths,omitempty"`
	// Line is a shell command as the model gave it, and Reach what that can do. Neither is stored with the event.
	Line  string       `json:"-"`
	Reach ledger.Reach `json:"-"`
	// Activity is what `status` shows, such as "editing app.go".
	Activity string `json:"activity,omitempty"`

	// Duration is how long the command itself ran, if the host says so.
	Duration time.Duration `json:"duration,omitempty"`
	// Background is true for a command that goes on after its call.
	Background bool `json:"background,omitempty"`
	// Denied calls did not run, and Failed ones reported an error.
	Denied bool `json:"denied,omitempty"`
	Failed bool `json:"failed,omitempty"`
	// Changed are the files that the result names.
	Changed []ChangedFile `json:"changed,omitempty"`
	// MovesShell marks the tool whose working directory lasts, and EndDir is where it ended, if it moved.
	MovesShell bool   `json:"moves_shell,omitempty"`
	EndDir     string `json:"end_dir,omitempty"`
}

// ChangedFile is a file that a tool reports having changed.
type ChangedFile struct {
	Path string `json:"path"`
	// Original is the file's earlier content, if the result has it. It is never stored with the event.
	Original *string `json:"-"`
}

func (ev Event) rootKey() ledger.SessionKey { return ledger.SessionKey(ev.Host + "/" + ev.Session) }
