// Package forge has the clients for GitHub, GitLab and Gitea, and finds the user's tokens for them.
package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Connector makes clients.
type Connector struct {
	Env Environment
	// StateDir keeps what one process has learned of a server for the next.
	StateDir string
}

// Connect returns a site's client. It sends no request yet.
func (c Connector) Connect(ctx context.Context, site porcelain.ForgeSite, worktree *git.Repo) (porcelain.Forge, error) {
	dir := filepath.Join(c.StateDir, "forges", url.QueryEscape(site.Root.Host))
	a := &api{
		site: site, pageSize: 100, sizeParameter: "per_page",
		limit: rateLimit{site.Root.Host, filepath.Join(dir, "retry-at")}, cache: cache{filepath.Join(dir, "answers")},
	}
	var client porcelain.Forge
	var tokens tokenSources
	switch site.Kind {
	case porcelain.GitHub:
		a.root, a.header, a.writePause = gitHubAPI(site.Root), http.Header{"X-Github-Api-Version": {"2022-11-28"}}, time.Second
		client, tokens = gitHub{hubLike{a}}, gitHubTokens(site.Root)
	case porcelain.GitLab:
		a.root = site.Root.String() + "/api/v4"
		client, tokens = gitLab{a}, gitLabTokens(site.Root)
	case porcelain.Gitea:
		a.root, a.pageSize, a.sizeParameter = site.Root.String()+"/api/v1", 50, "limit"
		client, tokens = gitea{hubLike{a}}, giteaTokens(site.Root)
	default:
		return nil, fmt.Errorf("there is no client for the forge %q", site.Kind)
	}
	if err := a.limit.check(); err != nil {
		return nil, err
	}
	var err error
	a.logins, err = c.Env.logins(ctx, tokens, site, worktree)
	if err != nil {
		return nil, err
	}
	settings, err := worktree.HTTPSettings(ctx, cloneURL(site))
	if err != nil {
		return nil, err
	}
	a.client, err = c.Env.httpClient(settings, worktree.Top)
	if err != nil {
		return nil, err
	}
	return client, nil
}

// cloneURL is the address under which git has its settings and credentials for a site.
func cloneURL(site porcelain.ForgeSite) url.URL {
	address := site.Root
	address.Path += "/" + site.Repo + ".git"
	return address
}
