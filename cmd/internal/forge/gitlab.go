package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// GitLab learns of a pushed branch in a background job, so it may need a moment.
const (
	newBranchTries = 4
	newBranchPause = 500 * time.Millisecond
)

type gitLab struct {
	*api
	site porcelain.ForgeSite
}

type mergeRequest struct {
	IID           int
	Link          string `json:"web_url"`
	Draft         bool
	State         string
	SHA           git.ID
	Branch        string `json:"source_branch"`
	SourceProject int    `json:"source_project_id"`
	TargetProject int    `json:"target_project_id"`
}

func (m mergeRequest) request() porcelain.PullRequest {
	return porcelain.PullRequest{Number: m.IID, Link: m.Link, Draft: m.Draft}
}

func projectPath(repo string) string { return "/projects/" + url.PathEscape(repo) }

func (g gitLab) projectID(ctx context.Context, repo string) (int, error) {
	var project struct{ ID int }
	err := g.get(ctx, projectPath(repo), &project)
	return project.ID, err
}

func (g gitLab) Find(ctx context.Context, branch string) (porcelain.PullRequest, error) {
	// Anyone's fork can have a branch of the same name.
	isOurs := func(m mergeRequest) bool { return m.SourceProject == m.TargetProject }
	if g.site.Fork != "" {
		fork, err := g.projectID(ctx, g.site.Fork)
		if err != nil {
			return porcelain.PullRequest{}, err
		}
		isOurs = func(m mergeRequest) bool { return m.SourceProject == fork }
	}
	query := url.Values{"state": {"opened"}, "source_branch": {branch}, "per_page": {"100"}}
	found, err := search(ctx, g.api, projectPath(g.site.Repo)+"/merge_requests", query, func(m mergeRequest) bool { return m.Branch == branch && isOurs(m) })
	return g.found(found.request(), err)
}

// Open asks the project that has the branch. The title's prefix makes the draft.
func (g gitLab) Open(ctx context.Context, proposal porcelain.Proposal) (porcelain.PullRequest, error) {
	body := fields{"title": "Draft: " + proposal.Title, "source_branch": proposal.Branch, "target_branch": proposal.Base}
	if g.site.Fork != "" {
		target, err := g.projectID(ctx, g.site.Repo)
		if err != nil {
			return porcelain.PullRequest{}, err
		}
		body["target_project_id"] = target
	}
	for try := 1; ; try++ {
		var made mergeRequest
		err := g.post(ctx, projectPath(g.site.Source())+"/merge_requests", body, &made)
		if try == newBranchTries || !refusedWith(err, http.StatusBadRequest, "source_branch does not exist") {
			return g.created(made.request(), err)
		}
		time.Sleep(newBranchPause)
	}
}

func (g gitLab) Merged(ctx context.Context, number int) (bool, git.ID, error) {
	var m mergeRequest
	err := g.get(ctx, fmt.Sprintf("%s/merge_requests/%d", projectPath(g.site.Repo), number), &m)
	return m.State == "merged", m.SHA, err
}

func (g gitLab) Protects(ctx context.Context, branch string) (bool, error) {
	return g.protects(ctx, projectPath(g.site.Repo)+"/repository/branches/"+url.PathEscape(branch))
}
