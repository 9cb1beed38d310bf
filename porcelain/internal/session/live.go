package session

import (
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// LiveSession is a session that has been active within the hour, and has not ended.
type LiveSession struct {
	Name string `json:"name"`
	Host string `json:"host"`
	// Parent and Role are set for a sub-agent.
	Parent string `json:"parent,omitempty"`
	Role   string `json:"role,omitempty"`
	// Task is the branch of the task that it has last worked on here, in the pr flow.
	Task     string    `json:"task,omitempty"`
	Activity string    `json:"activity"`
	Idle     bool      `json:"idle"`
	Seen     time.Time `json:"seen"`
}

// LiveIn picks the sessions that have worked in a worktree, with their sub-agents.
func LiveIn(top string, sessions []*ledger.Session) []LiveSession {
	here := map[ledger.SessionKey]*ledger.Session{}
	for _, session := range sessions {
		if session.Worktrees[top] != nil {
			here[session.Key] = session
		}
	}
	live := []LiveSession{}
	for _, session := range sessions {
		if session.Ended || here[session.Key] == nil && here[session.Parent] == nil {
			continue
		}
		var task ledger.Path
		if visit := session.Worktrees[top]; visit != nil {
			task = visit.Tasks.Worked
		}
		working := slices.ContainsFunc(session.Turns, func(turn *ledger.SessionTurn) bool { return turn.Open })
		live = append(live, LiveSession{
			Name: session.Name, Host: session.Host, Parent: string(session.Parent), Role: session.Role,
			Activity: scan.Redact(session.Activity), Seen: session.Seen, Task: string(task), Idle: !working,
		})
	}
	return live
}
