package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// SessionKey names a session among all hosts: "HOST/ID", or "HOST/ID/AGENT" for some sub-agents.
type SessionKey string

// Session is one conversation of one agent.
type Session struct {
	versioned
	Epoch epoch `json:"epoch,omitzero"`

	Key SessionKey `json:"key"`
	// SameAs is set once the host has renamed another session to this one.
	SameAs SessionKey `json:"same_as,omitempty"`
	Name   string     `json:"name,omitempty"`
	Host   string     `json:"host,omitempty"`
	// Parent is the top session above a sub-agent.
	Parent   SessionKey `json:"parent,omitempty"`
	Role     string     `json:"role,omitempty"`
	Activity string     `json:"activity,omitempty"`
	Seen     time.Time  `json:"seen,omitzero"`
	Ended    bool       `json:"ended,omitempty"`
	Shell    Shell      `json:"shell,omitzero"`
	// PromptID is that of the latest turn start, for a host that repeats those.
	PromptID string `json:"prompt_id,omitempty"`
	// Unanswered are the turn's calls that wait for their after-event, for a host with no call ids.
	Unanswered []NamedCall `json:"unanswered,omitempty"`
	// Turns are the latest few, oldest first.
	Turns []*SessionTurn `json:"turns,omitempty"`
	// JustEdited are the files that the last event's tool wrote, by their absolute paths.
	JustEdited ByPath[Image] `json:"just_edited,omitempty"`
	// TurnsEnded lets a failed fetch wait for the next turn.
	TurnsEnded int            `json:"turns_ended,omitempty"`
	Worktrees  ByPath[*Visit] `json:"worktrees,omitempty"`
	Closed     []ClosedBranch `json:"closed,omitempty"`
	Notes      []Note         `json:"notes,omitempty"`
	// Said has the topics that have had their note.
	Said      []string   `json:"said,omitempty"`
	VerbCalls []VerbCall `json:"verb_calls,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	// AskedForSubjects is true once the model has been asked to name its commits.
	AskedForSubjects bool `json:"asked_for_subjects,omitempty"`
	// Heard has a short key for each failed check and each comment that the model has been told of.
	Heard []string `json:"heard,omitempty"`
}

// Shell follows a host whose working directory lasts from call to call.
type Shell struct {
	// Origin is where the host says that the session started.
	Origin Path `json:"origin"`
	// Dir anchors relative paths, and Last is where the last command ended.
	Dir  Path `json:"dir"`
	Last Path `json:"last"`
	// Process is the id of the host's process, if known.
	Process int `json:"process,omitempty"`
}

// NamedCall is a call, with the name of its tool.
type NamedCall struct {
	Name string `json:"name"`
	ID   string `json:"id"`
}

// SessionTurn is a turn as its session knows it.
type SessionTurn struct {
	ID TurnID `json:"id"`
	// HostID is the host's own name for the turn, if it has one.
	HostID  string    `json:"host_id,omitempty"`
	Started time.Time `json:"started"`
	Open    bool      `json:"open,omitempty"`
	// Finished is true once the turn has ended well, even if a ledger has not heard of that.
	Finished bool `json:"finished,omitempty"`
	// Hidden turns run beside the conversation.
	Hidden bool `json:"hidden,omitempty"`
	// Watching turns were opened by sync-read, and last until commit-turn.
	Watching bool     `json:"watching,omitempty"`
	Subjects Subjects `json:"subjects,omitzero"`
}

// Subjects are the lines of a turn's prompt and reply that may become its commit's subject.
type Subjects struct {
	Prompt string `json:"prompt,omitempty"`
	Reply  string `json:"reply,omitempty"`
	// Reason goes with Reply, and becomes the commit's body.
	Reason string `json:"reason,omitempty"`
}

// Visit is what a session has done in one worktree.
type Visit struct {
	Tasks   KnownTasks `json:"tasks,omitzero"`
	Fetched bool       `json:"fetched,omitempty"`
	// Behind is true while a fast-forward is still owed.
	Behind bool `json:"behind,omitempty"`
	// Arrived is true between a fetch that brought something and the try at moving the files.
	Arrived bool `json:"arrived,omitempty"`
	// Deferred is the last turn, counted from 1, whose fetch was left to a worker.
	Deferred int `json:"deferred,omitempty"`
	// LeftOut are the files that changed during the turn's commands and were not claimed, to be told of at its end.
	LeftOut []Path `json:"left_out,omitempty"`
	// NextTry is the value of TurnsEnded from which a pull may be tried again.
	NextTry int `json:"next_try,omitempty"`
}

// ClosedBranch is a branch that has refused this session's pushes.
type ClosedBranch struct {
	Worktree Path   `json:"worktree"`
	Branch   string `json:"branch"`
	// Why is the remote's reason, fit for a note.
	Why string `json:"why"`
}

// Note is a message that has not reached all of its readers yet.
type Note struct {
	Text      string `json:"text"`
	ForPerson bool   `json:"for_person,omitempty"`
	ForModel  bool   `json:"for_model,omitempty"`
	// Relayed notes are for the person, and go to the model only in a host that can show nothing.
	Relayed bool `json:"relayed,omitempty"`
	// About is the problem that the note tells of, if that may pass before the note is read.
	About *NoteTopic `json:"about,omitempty"`
	// Topic is the note's entry in Said, if it has one.
	Topic string `json:"topic,omitempty"`
}

// NoteTopic is a problem in a worktree.
type NoteTopic struct {
	Worktree Path      `json:"worktree"`
	Kind     TopicKind `json:"kind"`
	Commit   git.ID    `json:"commit,omitempty"`
	Paths    []Path    `json:"paths,omitempty"`
	Turn     TurnID    `json:"turn,omitempty"`
}

// TopicKind says how to tell whether a NoteTopic has passed.
type TopicKind string

// The kinds of NoteTopic.
const (
	HeldFiles       TopicKind = "held"
	StuckTask       TopicKind = "task"
	TaskConflict    TopicKind = "conflict"
	FailedChecks    TopicKind = "checks"
	UnfinishedTurn  TopicKind = "unfinished"
	UnpushedCommits TopicKind = "unpushed"
	ClosedToPushes  TopicKind = "closed"
	NotPulled       TopicKind = "behind"
	DestroyedWork   TopicKind = "destroyed"
)

// Listener is the session that gets this one's notes.
func (s *Session) Listener() SessionKey { return cmp.Or(s.Parent, s.Key) }

// Visit returns the session's record of a worktree, which it starts if need be.
func (s *Session) Visit(top string) *Visit {
	allocate(&s.Worktrees)
	if s.Worktrees[top] == nil {
		s.Worktrees[top] = &Visit{}
	}
	return s.Worktrees[top]
}

// Turn finds a turn by the host's name for it. Without a name it is the latest that is not hidden.
func (s *Session) Turn(hostID string) *SessionTurn {
	for _, turn := range slices.Backward(s.Turns) {
		if hostID == "" && !turn.Hidden || hostID != "" && turn.HostID == hostID {
			return turn
		}
	}
	return nil
}
