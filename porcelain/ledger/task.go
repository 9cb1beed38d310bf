package ledger

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Flow is what a worktree knows of its base.
type Flow struct {
	// Default is the remote's default branch, which is not asked for again before Until.
	Default Base      `json:"default,omitzero"`
	Until   time.Time `json:"until,omitzero"`
	// OldTasks are those of a ledger of format 2. Tasks takes them over.
	OldTasks ByPath[Task] `json:"tasks,omitempty"`
	// Parked is where a detached HEAD was last put in place of a base.
	Parked Parked `json:"parked,omitzero"`
	// Offered are the latest branches that were found to be no task, and were offered a pull request.
	Offered []Path `json:"offered,omitempty"`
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

// Task is a branch that is to be merged into another, through a pull request.
type Task struct {
	// Base is the task's target.
	Base Base `json:"base"`
	// Subject is that of the work that started it.
	Subject string `json:"subject,omitempty"`
	// Adopted is true if someone else made the branch, and so chose its name.
	Adopted bool `json:"adopted,omitempty"`
	// Start is the commit under the task's first.
	Start git.ID `json:"start,omitempty"`
	// Created is where the branch was made, which tells it from a later one of its name.
	Created git.ID `json:"created,omitempty"`
	// Pushed is the newest commit that the branch and its remote were seen to share.
	Pushed git.ID `json:"pushed,omitempty"`
	// PushedAt is when Pushed last changed.
	PushedAt time.Time `json:"pushed_at,omitzero"`
	// Earlier are the values that Pushed has had since the last look for a merge, oldest first.
	Earlier []git.ID `json:"earlier,omitempty"`
	// Merged is the newest of the branch's commits that its merge took in.
	Merged git.ID `json:"merged,omitempty"`
	// Gone is true while the remote lacks a branch that it has had.
	Gone bool `json:"gone,omitempty"`
	// Parent is the task whose commits this one starts with, until that is merged. Then Inherited is set.
	Parent    Path      `json:"parent,omitempty"`
	Inherited Inherited `json:"inherited,omitzero"`
	OpenMerge
	Drift Drift `json:"drift,omitzero"`
	// Stuck says why a worktree is still on a branch that takes no pushes.
	Stuck   string  `json:"stuck,omitempty"`
	Request Request `json:"request,omitzero"`
}

func (t *Task) clone() *Task {
	if t = shallow(t); t != nil {
		t.Earlier, t.Clashes, t.Drift.Conflicts = slices.Clone(t.Earlier), slices.Clone(t.Clashes), slices.Clone(t.Drift.Conflicts)
		feedback := &t.Request.Feedback
		feedback.Checks, feedback.Comments = slices.Clone(feedback.Checks), slices.Clone(feedback.Comments)
	}
	return t
}

// Over reports whether the branch takes no more pushes. Only a merge is final.
func (t Task) Over() bool {
	return t.Merged != "" || t.Gone || t.Request.State.IsOver()
}

// State says how far the task has come.
func (t Task) State() TaskState {
	switch {
	case t.Merged != "", t.Request.State == Merged:
		return Merged
	case t.Gone:
		return Closed
	case t.Request.Number == 0:
		return Local
	}
	return cmp.Or(t.Request.State, Draft)
}

// Title is that of the pull request, if there is one.
func (t Task) Title() string { return cmp.Or(t.Request.Title, t.Subject) }

// TaskState is how far a task has come.
type TaskState string

// The states of a task. One that is Local has no pull request.
const (
	Local    TaskState = "local"
	Draft    TaskState = "draft"
	InReview TaskState = "open"
	Queued   TaskState = "queued"
	Merged   TaskState = "merged"
	Closed   TaskState = "closed"
)

// IsOver reports whether the state is Merged or Closed.
func (s TaskState) IsOver() bool { return s == Merged || s == Closed }

// OpenMerge is a merge into a task that waits for its conflict markers to be removed.
type OpenMerge struct {
	// Merging is the commit that stands in for the merge of MergingFrom. It has our side of the Clashes.
	// A file is taken off that list if someone chooses to keep it so.
	Merging     git.ID   `json:"merging,omitempty"`
	MergingFrom git.Head `json:"merging_from,omitzero"`
	Clashes     []Path   `json:"clashes,omitempty"`
}

// Inherited is work at the bottom of a branch that its target has taken in, perhaps as other commits.
type Inherited struct {
	// Commit is the newest of that work, and Into a commit of the target that has it.
	Commit git.ID `json:"commit"`
	Into   git.ID `json:"into"`
}

// Drift is how a task's commit stood to its target's when they were last compared.
type Drift struct {
	Head   git.ID `json:"head"`
	Target git.ID `json:"target"`
	Behind int    `json:"behind,omitempty"`
	// Conflicts are the files that a merge would not settle by itself.
	Conflicts []Path `json:"conflicts,omitempty"`
}

// Request is a task's pull request.
type Request struct {
	// Wanted is true if one is to be opened, and Offered once people have been asked to do that.
	Wanted  bool   `json:"wanted,omitempty"`
	Offered bool   `json:"offered,omitempty"`
	Number  int    `json:"number,omitempty"`
	Link    string `json:"link,omitempty"`
	// State and Title are as the forge last gave them.
	State TaskState `json:"state,omitempty"`
	Title string    `json:"title,omitempty"`
	// Note says why there is none yet.
	Note string `json:"note,omitempty"`
	// Described is the commit up to which the description lists the task's work.
	Described git.ID   `json:"described,omitempty"`
	Feedback  Feedback `json:"feedback,omitzero"`
}

// KnownTasks are the branches of the task that a session last worked on in a worktree, and of the one that it was last told of.
type KnownTasks struct {
	Worked Path `json:"worked,omitempty"`
	Told   Path `json:"told,omitempty"`
}

// LockForge keeps two processes from writing one pull request at once.
func (s *Store) LockForge(ctx context.Context, wait bool) (unlock func(), err error) {
	return lock(ctx, filepath.Join(s.dir, "forge.lock"), wait)
}
