// Package forge has the clients for GitHub, GitLab and Gitea, and finds the user's tokens for them.
package forge

import (
	"context"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Environment is the user's variables, as KEY=VALUE pairs.
type Environment []string

// Connect returns a site's client. It sends no request yet.
func (env Environment) Connect(ctx context.Context, site porcelain.ForgeSite, worktree *git.Repo) (porcelain.Forge, error) {
	switch site.Kind {
	case porcelain.GitHub:
		login, err := env.login(ctx, gitHubTokens(site), site, worktree)
		return gitHub{&api{root: gitHubAPI(site.Root), login: login, scheme: "Bearer"}, site}, err
	case porcelain.GitLab:
		login, err := env.login(ctx, gitLabTokens(site), site, worktree)
		return gitLab{&api{root: site.Root.String() + "/api/v4", login: login, scheme: "Bearer"}, site}, err
	case porcelain.Gitea:
		login, err := env.login(ctx, giteaTokens(), site, worktree)
		return gitea{&api{root: site.Root.String() + "/api/v1", login: login, scheme: "token", takesPasswords: true}, site}, err
	}
	return nil, fmt.Errorf("there is no client for the forge %q", site.Kind)
}
