// Package commit turns one turn's claims into a checked commit, and holds what it cannot commit.
package commit

import (
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Options are the settings that bear on a commit.
type Options struct {
	// Subject replaces the default one, and MessageCommand prints the whole message.
	Subject, MessageCommand string
	// Suggested picks a subject from a turn's conversation.
	Suggested func(ledger.Subjects) string
	// FollowHistory takes the style of subjects from the latest commits too.
	FollowHistory    bool
	Trailer, Signoff bool
	// MixedWhole commits a file whole where its lines cannot be separated.
	MixedWhole bool
	Timeout    time.Duration
	// WholeTurns holds the rest of a turn while one of its files is held, and Paused holds everything.
	WholeTurns, Paused bool
	// Interactive is true if a person waits for the result.
	Interactive bool
}

// Committer makes commits in one worktree. It remembers how HEAD and the index
// stand, so a step that moves either of them needs a new Committer afterwards.
type Committer struct {
	Options
	Tree     *worktree.Locked
	Tracker  *track.Tracker
	Screener *screen.Screener
	Reporter *report.Reporter
	Branches session.Branches
	// Divert is set where what is checked out takes no commit, and a new branch is to get them.
	Divert Diversion

	state           *indexState
	refusedSubjects []string
	// triedWith maps a turn to the one whose batch has taken its work along.
	triedWith map[ledger.TurnID]ledger.TurnID
}

// Result is how an attempt at a commit ended. With no field set, there was nothing to commit.
type Result struct {
	// Made is the commit, if one was made and kept.
	Made git.Commit
	// Stale is true if the plan was out of date, and a new one may succeed.
	Stale bool
	// Failure is why the commit was not made, or not kept.
	Failure *hold.Hold

	messageRefused bool
}

func (r Result) fellThrough() bool { return r.Stale || r.Failure != nil }
