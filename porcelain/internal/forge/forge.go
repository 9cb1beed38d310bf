// Package forge says what hermes-git needs of the server that hosts a repository's pull requests,
// and works out which server that is. The clients, and their tokens, are the caller's.
package forge

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Forge is one repository's pull requests. It is not safe for concurrent use.
type Forge interface {
	// Find returns the open pull request of a branch. Its Number is 0 if there is none.
	Find(ctx context.Context, branch string) (PullRequest, error)
	// Get returns a pull request in any state.
	Get(ctx context.Context, number int) (PullRequest, error)
	// Open creates a pull request.
	Open(ctx context.Context, proposal Proposal) (PullRequest, error)
	// Edit changes a pull request that was just read, and returns it as it then is.
	Edit(ctx context.Context, request PullRequest, edit Edit) (PullRequest, error)

	// Checks lists those of a pull request's commit. None does not mean that they have passed.
	Checks(ctx context.Context, request PullRequest, commit git.ID) ([]Check, error)
	// Log returns the end of a failed check's output, or "" if the forge has none.
	Log(ctx context.Context, check Check) (string, error)
	// Comments lists the unresolved review comments, and the requests for changes that stand.
	Comments(ctx context.Context, request PullRequest) ([]Comment, error)

	// Methods lists the ways to merge that the repository allows, with squash first and rebase last.
	Methods(ctx context.Context, request PullRequest) ([]Method, error)
	// Merge merges a pull request if commit is still its head. The state is then Merged or Queued.
	Merge(ctx context.Context, request PullRequest, commit git.ID, method Method) (ledger.TaskState, error)

	// Protects reports whether a branch is under a protection rule.
	Protects(ctx context.Context, branch string) (bool, error)
}

// Connect returns a Site's client, or ErrNoToken. The worktree is for git's settings and credential helpers.
type Connect func(ctx context.Context, site Site, worktree *git.Repo) (Forge, error)

var (
	// ErrNoToken means that the user has no token for a forge.
	ErrNoToken = errors.New("no token was found")
	// ErrUnavailable marks a failure that passes by itself, such as a rate limit or a server's error.
	ErrUnavailable = errors.New("the forge is unavailable")
)

// Proposal asks for Branch to be merged into Base. It makes a draft where the forge has those, unless it is Ready.
type Proposal struct {
	Title, Body, Branch, Base string
	Ready                     bool
}

// PullRequest is what GitLab calls a merge request.
type PullRequest struct {
	Number int
	// Node is its name in GitHub's GraphQL.
	Node  string
	Link  string
	State ledger.TaskState
	// Title lacks the prefix that makes a draft on some forges.
	Title, Body string
	// Base is the branch that Branch is to be merged into.
	Branch, Base string
	// Head is the branch's last commit. After a merge, it is the one that was merged.
	Head git.ID
	// Invited are the logins of whoever opened it, and of those whose review it awaits.
	Invited []string
}

// Edit is a change to a pull request. What is empty stays as it is.
type Edit struct {
	Title, Body, Base string
	// Ready lifts the draft.
	Ready bool
}

// Check is one job or status of a commit.
type Check struct {
	Name, Link string
	State      ledger.CheckState
	Commit     git.ID
	// Summary is what the check says of itself, and LogPath where in the API its log is. Either may be empty.
	Summary, LogPath string
}

// Comment is a reviewer's text, as they wrote it.
type Comment struct {
	// ID tells it from the pull request's other comments.
	ID, Author string
	// Trusted is true if the author is known to have write access, was asked to review, or opened the pull request.
	Trusted bool
	// WantsChanges marks a review that requests changes. It has no Path, and may have no Body.
	WantsChanges bool
	Path         string
	Line         int
	Link, Body   string
}

// Method is a way to merge.
type Method string

// The methods.
const (
	Squash      Method = "squash"
	MergeCommit Method = "merge"
	Rebase      Method = "rebase"
)
