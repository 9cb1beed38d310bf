package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

type gitHub struct {
	*api
	site porcelain.ForgeSite
}

// gitHubAPI is on a host of its own in GitHub's cloud, and in a folder on an Enterprise Server.
func gitHubAPI(root url.URL) string {
	if root.Host == "github.com" || strings.HasSuffix(root.Host, ".ghe.com") {
		return "https://api." + root.Host
	}
	return root.String() + "/api/v3"
}

// pull is a pull request as GitHub describes it, and Gitea after it.
type pull struct {
	Number        int
	Link          string `json:"html_url"`
	Draft, Merged bool
	Head          struct {
		Ref  string
		SHA  git.ID
		Repo struct {
			FullName string `json:"full_name"`
		}
	}
}

func (p pull) request() porcelain.PullRequest {
	return porcelain.PullRequest{Number: p.Number, Link: p.Link, Draft: p.Draft}
}

func repoPath(site porcelain.ForgeSite) string { return "/repos/" + escapePath(site.Repo) }

func (g gitHub) Find(ctx context.Context, branch string) (porcelain.PullRequest, error) {
	// Without an owner, the filter is ignored.
	query := url.Values{"state": {"open"}, "head": {path.Dir(g.site.Source()) + ":" + branch}, "per_page": {"100"}}
	found, err := search(ctx, g.api, repoPath(g.site)+"/pulls", query, func(p pull) bool { return p.Head.Ref == branch })
	return g.found(found.request(), err)
}

func (g gitHub) Open(ctx context.Context, proposal porcelain.Proposal) (porcelain.PullRequest, error) {
	body := fields{"title": proposal.Title, "head": g.site.Head(proposal.Branch), "base": proposal.Base, "draft": true}
	if sameOwner := g.site.Fork != "" && strings.EqualFold(path.Dir(g.site.Fork), path.Dir(g.site.Repo)); sameOwner {
		body["head_repo"] = g.site.Fork
	}
	var made pull
	err := g.post(ctx, repoPath(g.site)+"/pulls", body, &made)
	if planHasNoDrafts := refusedWith(err, http.StatusUnprocessableEntity, "draft pull requests are not supported"); planHasNoDrafts {
		body["draft"] = false
		err = g.post(ctx, repoPath(g.site)+"/pulls", body, &made)
	}
	return g.created(made.request(), err)
}

func (g gitHub) Merged(ctx context.Context, number int) (bool, git.ID, error) {
	var p pull
	err := g.get(ctx, fmt.Sprintf("%s/pulls/%d", repoPath(g.site), number), &p)
	return p.Merged, p.Head.SHA, err
}

func (g gitHub) Protects(ctx context.Context, branch string) (bool, error) {
	return g.protects(ctx, repoPath(g.site)+"/branches/"+escapePath(branch))
}
