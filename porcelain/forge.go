package porcelain

import "github.com/hermes-git/hermes-git/porcelain/internal/forge"

// Forge is one repository's pull requests. It can Find a branch's open one, Open a draft,
// say whether one is Merged, and whether a rule Protects a branch.
type Forge = forge.Forge

// ForgeSite is where a Forge is. It has a Kind, the server's Root address, the Repo's path under
// that, the Fork that branches go to if any, and whether the user has Configured the address.
type ForgeSite = forge.Site

// The kinds of ForgeSite that have a client. Forgejo counts as Gitea.
const (
	GitHub = forge.GitHub
	GitLab = forge.GitLab
	Gitea  = forge.Gitea
)

// Proposal is a pull request to be opened. It has a Title, a Branch and a Base.
type Proposal = forge.Proposal

// PullRequest has a Number and a Link, and may be a Draft.
type PullRequest = forge.PullRequest

// ErrNoToken is what Options.ConnectForge returns if the user has no token for a forge.
var ErrNoToken = forge.ErrNoToken
