package porcelain

import (
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
)

// HeldAgentState is the Reason of a held file, and the Rule of a finding, that is an agent's own state.
const HeldAgentState = hold.AgentState

// PendingTurn is a turn whose work is not to be published yet. It has a Session, a State and Paths.
type PendingTurn = claims.PendingTurn

// Report is what a verb did in one worktree. It has the worktree's Path and Branch, how far that is Ahead and
// Behind, the Commits that were made and kept, Pushed, PushFailure, the Held files, the Notes, and NeedsPerson.
type Report = report.Report

// Held is a file that a turn changed, and that stays uncommitted. It has a Path, a Reason and a Detail.
type Held = report.Held

// Problem is the Kind of a note that needs a person.
const Problem = report.Problem

// Readers says who can be reached by the reply to an event: the Person, the Model, or
// both. NoPerson is for a host that never shows hook output, so that nothing is kept for it to show.
type Readers = report.Readers

// Progress is a step that may be slow, and is under way. Doing describes it, and a scan
// also counts Files, TotalFiles and Bytes. The zero value says that the step has ended.
type Progress = report.Progress

// LiveSession is a session that has been active within the hour, and has not ended. It has
// a Name, a Host, an Activity, when it was last Seen, and for a sub-agent a Parent and a Role.
type LiveSession = session.LiveSession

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
