package ledger

import (
	"context"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Flow is what a worktree knows of its base, and of the branches that hermes-git made in it.
type Flow struct {
	// Default is the remote's default branch, which is not asked for again before Until.
	Default Base      `json:"default,omitzero"`
	Until   time.Time `json:"until,omitzero"`
	// Tasks go by the name of their branch.
	Tasks ByPath[Task] `json:"tasks,omitempty"`
	// Parked is where a detached HEAD was last put in place of a base.
	Parked Parked `json:"parked,omitzero"`
}

// Base is a branch that pull requests ask to be merged into.
type Base struct {
	Remote string `json:"remote,omitempty"`
	Branch string `json:"branch"`
}

// Parked is a base's tip, checked out without its branch.
type Parked struct {
	Base   Base   `json:"base"`
	Commit git.ID `json:"commit"`
}

// Task is a branch that hermes-git made.
type Task struct {
	Base Base `json:"base"`
	// Start is the commit under the task's first.
	Start git.ID `json:"start,omitempty"`
	// Created is where the branch was made, which tells it from a later one of its name.
	Created git.ID `json:"created,omitempty"`
	// Pushed is the newest commit that the branch and its remote were seen to share.
	Pushed git.ID `json:"pushed,omitempty"`
	// Merged is the newest of the branch's commits that its merge took in.
	Merged git.ID `json:"merged,omitempty"`
	// Gone is true while the remote lacks a branch that it has had.
	Gone bool `json:"gone,omitempty"`
	// Stuck says why the worktree is still on a branch that is over.
	Stuck   string  `json:"stuck,omitempty"`
	Request Request `json:"request,omitzero"`
}

// Over reports whether the branch takes no more pushes.
func (t Task) Over() bool { return t.Merged != "" || t.Gone }

// Request is a task's pull request.
type Request struct {
	// Wanted is true if one is to be opened, and Offered once people have been asked to do that.
	Wanted  bool   `json:"wanted,omitempty"`
	Offered bool   `json:"offered,omitempty"`
	Number  int    `json:"number,omitempty"`
	Link    string `json:"link,omitempty"`
	// Note says why there is none yet.
	Note string `json:"note,omitempty"`
}

// LockForge keeps two turn ends from opening one pull request each. It does not wait.
func (s *Store) LockForge(ctx context.Context) (unlock func(), err error) {
	return lock(ctx, filepath.Join(s.dir, "forge.lock"), false)
}
