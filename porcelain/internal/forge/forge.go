// Package forge says what hermes-git needs of the server that hosts a repository's pull requests,
// and works out which server that is. The clients, and their tokens, are the caller's.
package forge

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Forge is one repository's pull requests.
type Forge interface {
	// Find returns the open pull request of a branch. Its Number is 0 if there is none.
	Find(ctx context.Context, branch string) (PullRequest, error)
	// Open creates a pull request, as a draft where the forge has those.
	Open(ctx context.Context, proposal Proposal) (PullRequest, error)
	// Merged reports whether a pull request is merged, and the last commit of the branch that it had.
	Merged(ctx context.Context, number int) (merged bool, head git.ID, err error)
	// Protects reports whether a branch is under a protection rule.
	Protects(ctx context.Context, branch string) (bool, error)
}

// Connect returns a Site's client, or ErrNoToken. The worktree is for asking git's credential helpers.
type Connect func(ctx context.Context, site Site, worktree *git.Repo) (Forge, error)

// ErrNoToken means that the user has no token for a forge.
var ErrNoToken = errors.New("no token was found")

// Proposal asks for Branch to be merged into Base.
type Proposal struct{ Title, Branch, Base string }

// PullRequest is what GitLab calls a merge request.
type PullRequest struct {
	Number int
	Link   string
	Draft  bool
}
