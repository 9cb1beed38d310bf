// Package session follows conversations: their events, their turns, and the branches that have refused them.
package session

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// CLIHost is the host of sessions that people and scripts open.
const CLIHost = "cli"

// IsAgents is false for a turn by hand, which takes whatever it is told to.
func IsAgents(turn *ledger.Turn) bool {
	return !turn.Solo && !strings.HasPrefix(string(turn.Session), CLIHost+"/")
}

// Current is the session that a verb or an event belongs to.
type Current struct {
	// Session is its record, as last read. A call by hand may have an empty one.
	*ledger.Session
	State *ledger.State
	// Dir anchors relative paths.
	Dir string
	// Sessionless is true for a call by hand with no session before or after it.
	Sessionless bool
}

// None is the session of a call that has no use for one.
func None(state *ledger.State, dir string) *Current {
	return &Current{Session: &ledger.Session{}, State: state, Dir: dir}
}

// Load makes a stored session the current one.
func (c *Current) Load(key ledger.SessionKey) (err error) {
	c.Session, err = c.State.Session(key)
	return err
}

// LoadByHand loads the session that a caller names: "ID", or "HOST/ID" for one of
// the hosts. A caller that names none gets a nameless one for each worktree.
func (c *Current) LoadByHand(name, top string, hosts []string) error {
	host, key := CLIHost, CLIHost+"/"+name
	if named, _, ok := strings.Cut(name, "/"); ok && slices.Contains(hosts, named) {
		host, key = named, name
	} else if name == "" {
		key = CLIHost + " " + top
	}
	if err := c.Load(ledger.SessionKey(key)); err != nil {
		return err
	}
	if c.Host == "" {
		c.Host, c.Name = host, key
	}
	c.Sessionless = name == ""
	if c.Sessionless {
		c.Name, c.Closed = CLIHost+"/"+NewName(), nil
	}
	return nil
}

// Change changes the session in the index, if it is there.
func (c *Current) Change(ctx context.Context, change func(*ledger.Session)) error {
	if c.Key == "" {
		change(c.Session)
		return nil
	}
	return c.State.Update(context.WithoutCancel(ctx), func(tx *ledger.Tx) {
		c.Session = tx.Session(c.Key)
		change(c.Session)
	})
}

// Register is Change, and also stores the session as live.
func (c *Current) Register(ctx context.Context, change func(*ledger.Session)) error {
	host, name := c.Host, c.Name
	return c.Change(ctx, func(session *ledger.Session) {
		session.Host, session.Name, session.Seen, session.Ended = host, name, time.Now(), false
		change(session)
	})
}

// Introduce stores a named session that is new, so that it can keep notes and closed branches.
func (c *Current) Introduce(ctx context.Context) error {
	if c.Sessionless || !c.Seen.IsZero() {
		return nil
	}
	return c.Register(ctx, func(session *ledger.Session) { session.Activity = "idle" })
}

// WorkIn makes a worktree one of those that the session's turns end in.
func (c *Current) WorkIn(ctx context.Context, top string) error {
	if c.Worktrees[top] != nil {
		return nil
	}
	if err := c.State.AddWorktree(top); err != nil {
		return err
	}
	return c.Change(ctx, func(session *ledger.Session) { session.Visit(top) })
}

// ForLedger returns one of the session's turns as a worktree's ledger records it.
func (c *Current) ForLedger(turn *ledger.SessionTurn) ledger.Turn {
	return ledger.Turn{
		ID: turn.ID, Started: turn.Started, State: ledger.Open, Solo: c.Sessionless,
		Session: c.Key, Listener: c.Listener(), Name: c.Name, Subjects: turn.Subjects,
	}
}

// CallID names a tool call among those of all sessions.
func (c *Current) CallID(tool Tool) string { return string(c.Key) + " " + tool.CallID }

// NewName returns a random name for a turn, a snapshot or the like.
func NewName() string { return strings.ToLower(rand.Text()[:12]) }
