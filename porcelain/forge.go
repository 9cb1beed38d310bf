package porcelain

import "github.com/hermes-git/hermes-git/porcelain/internal/forge"

// What a client of a forge implements, is given and returns.
type (
	// Forge is one repository's pull requests, with their checks and comments.
	Forge = forge.Forge
	// ForgeSite is where a Forge is.
	ForgeSite = forge.Site
	// Proposal is a pull request to be opened.
	Proposal = forge.Proposal
	// PullRequest is what GitLab calls a merge request.
	PullRequest = forge.PullRequest
	// RequestEdit is a change to a PullRequest.
	RequestEdit = forge.Edit
	// ForgeCheck is one job or status of a commit.
	ForgeCheck = forge.Check
	// ForgeComment is a reviewer's text, as they wrote it.
	ForgeComment = forge.Comment
	// MergeMethod is a way to merge a PullRequest.
	MergeMethod = forge.Method
)

// The kinds of ForgeSite that have a client. Forgejo counts as Gitea.
const (
	GitHub = forge.GitHub
	GitLab = forge.GitLab
	Gitea  = forge.Gitea
)

// The ways to merge.
const (
	Squash      = forge.Squash
	MergeCommit = forge.MergeCommit
	Rebase      = forge.Rebase
)

var (
	// ErrNoToken is what Options.ConnectForge returns if the user has no token for a forge.
	ErrNoToken = forge.ErrNoToken
	// ErrForgeUnavailable marks a Forge's failure that passes by itself.
	ErrForgeUnavailable = forge.ErrUnavailable
)
