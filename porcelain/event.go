package porcelain

import "github.com/hermes-git/hermes-git/porcelain/internal/session"

// Event is something that an agent has done or is about to do. It needs a Kind, a Host, a Session,
// and the absolute Dir that anchors relative paths. The events around a tool call have a Tool.
//
// Agent and Role name a sub-agent. Turn is set by hosts whose turns overlap, and Hidden marks one that
// runs beside the conversation. DirIsOrigin says that shell calls move Dir, and Late that the event
// comes after the fact. Prompt, Reply and Compacted serve commit subjects. PromptID tells a repeated
// TurnStart from a new one, and Process a resumed session from one that went on.
type Event = session.Event

// EventKind is a moment in an agent's life, whatever its host calls it.
type EventKind = session.EventKind

// The kinds of Event.
const (
	SessionStart = session.SessionStart
	SessionEnd   = session.SessionEnd
	TurnStart    = session.TurnStart
	TurnFinished = session.TurnFinished
	TurnCutShort = session.TurnCutShort
	BeforeTool   = session.BeforeTool
	AfterTool    = session.AfterTool
	// SubagentStart comes in the parent's session, for a sub-agent with a session id of its own.
	SubagentStart = session.SubagentStart
	// Replied only carries the model's reply, for a host whose turn end has none.
	Replied = session.Replied
)

// Tool is one tool call. It has a Kind, a CallID that pairs its two events, the Paths that it names, its
// own Dir if it has one, and the Activity that `status` shows. A command has its Reach, and without one can write anything.
//
// The after-event says whether it was Denied or Failed, which files its result names as Changed, and the
// Duration of a command. A command may go on in the Background, and one that MovesShell has an EndDir.
type Tool = session.Tool

// ToolKind says what a tool can do to files.
type ToolKind = session.ToolKind

// The kinds of Tool. One with no kind touches no file.
const (
	ReadTool  = session.ReadTool
	FileTool  = session.FileTool
	ShellTool = session.ShellTool
	SpawnTool = session.SpawnTool
)

// ChangedFile is a file that a tool reports having changed: its Path, and its Original content if the result has that.
type ChangedFile = session.ChangedFile
