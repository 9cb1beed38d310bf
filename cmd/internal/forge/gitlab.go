package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// GitLab learns of a pushed branch in a background job, so it may need a moment.
const (
	newBranchTries = 4
	newBranchPause = 500 * time.Millisecond
)

var gitLabDrafts = draftMarks{"Draft:", "[Draft]", "(Draft)"}

type gitLab struct{ *api }

type member struct {
	ID       int64
	Username string
}

type mergeRequest struct {
	IID                       int
	Link                      string `json:"web_url"`
	Title, Description, State string
	Draft                     bool
	SHA                       git.ID
	Author                    member
	Reviewers                 []member
	Branch                    string    `json:"source_branch"`
	Base                      string    `json:"target_branch"`
	SourceProject             int64     `json:"source_project_id"`
	TargetProject             int64     `json:"target_project_id"`
	Pipeline                  *pipeline `json:"head_pipeline"`
	MergeStatus               string    `json:"detailed_merge_status"`
}

func (m mergeRequest) request() porcelain.PullRequest {
	title, _ := gitLabDrafts.strip(m.Title)
	request := porcelain.PullRequest{
		Number: m.IID, Link: m.Link, Title: title, Body: m.Description, State: ledger.InReview,
		Branch: m.Branch, Base: m.Base, Head: m.SHA, Invited: []string{m.Author.Username},
	}
	for _, reviewer := range m.Reviewers {
		request.Invited = append(request.Invited, reviewer.Username)
	}
	switch {
	case m.State == "merged":
		request.State = ledger.Merged
	case m.State == "closed":
		request.State = ledger.Closed
	case m.State == "locked": // It is being merged.
		request.State = ledger.Queued
	case m.Draft:
		request.State = ledger.Draft
	}
	return request
}

type project struct {
	ID     int64
	Method string `json:"merge_method"`
	Squash string `json:"squash_option"`
	Trains bool   `json:"merge_trains_enabled"`
}

func projectPath(repo string) string { return "/projects/" + url.PathEscape(repo) }

func (g gitLab) requestPath(number int) string {
	return fmt.Sprintf("%s/merge_requests/%d", projectPath(g.site.Repo), number)
}

func (g gitLab) trainPath(number int) string {
	return fmt.Sprintf("%s/merge_trains/merge_requests/%d", projectPath(g.site.Repo), number)
}

func (g gitLab) project(ctx context.Context, repo string) (p project, err error) {
	err = g.get(ctx, projectPath(repo), &p)
	return p, err
}

func (g gitLab) mergeRequest(ctx context.Context, number int) (m mergeRequest, err error) {
	err = g.get(ctx, g.requestPath(number), &m)
	return m, err
}

func (g gitLab) Find(ctx context.Context, branch string) (porcelain.PullRequest, error) {
	// Anyone's fork can have a branch of the same name.
	isOurs := func(m mergeRequest) bool { return m.SourceProject == m.TargetProject }
	if g.site.Fork != "" {
		fork, err := g.project(ctx, g.site.Fork)
		if err != nil {
			return porcelain.PullRequest{}, err
		}
		isOurs = func(m mergeRequest) bool { return m.SourceProject == fork.ID }
	}
	query := url.Values{"state": {"opened"}, "source_branch": {branch}}
	found, err := search(ctx, g.api, projectPath(g.site.Repo)+"/merge_requests", query, func(m mergeRequest) bool { return m.Branch == branch && isOurs(m) })
	return g.found(found.request(), err)
}

func (g gitLab) Get(ctx context.Context, number int) (porcelain.PullRequest, error) {
	m, err := g.mergeRequest(ctx, number)
	request := m.request()
	if err == nil && request.State == ledger.InReview && g.isOnTrain(ctx, number) {
		request.State = ledger.Queued
	}
	return g.checked(request, err)
}

// isOnTrain takes a failure for no, since not every plan has trains.
func (g gitLab) isOnTrain(ctx context.Context, number int) bool {
	var car struct{ Status string }
	return g.get(ctx, g.trainPath(number), &car) == nil && slices.Contains([]string{"idle", "stale", "fresh", "merging"}, car.Status)
}

// Open asks the project that has the branch.
func (g gitLab) Open(ctx context.Context, proposal porcelain.Proposal) (porcelain.PullRequest, error) {
	body := fields{
		"title": gitLabDrafts.title(proposal.Title, !proposal.Ready), "description": withoutQuickActions(proposal.Body, ""),
		"source_branch": proposal.Branch, "target_branch": proposal.Base,
	}.withoutEmpty()
	if g.site.Fork != "" {
		target, err := g.project(ctx, g.site.Repo)
		if err != nil {
			return porcelain.PullRequest{}, err
		}
		body["target_project_id"] = target.ID
	}
	for try := 1; ; try++ {
		var made mergeRequest
		err := g.write(ctx, http.MethodPost, projectPath(g.site.Source())+"/merge_requests", body, &made)
		if try == newBranchTries || !refusedWith(err, http.StatusBadRequest, "source_branch does not exist") || sleep(ctx, newBranchPause) != nil {
			return g.checked(made.request(), err)
		}
	}
}

func (g gitLab) Edit(ctx context.Context, request porcelain.PullRequest, edit porcelain.RequestEdit) (porcelain.PullRequest, error) {
	body := fields{"title": gitLabDrafts.edited(request, edit), "description": withoutQuickActions(edit.Body, request.Body), "target_branch": edit.Base}
	var edited mergeRequest
	err := g.write(ctx, http.MethodPut, g.requestPath(request.Number), body.withoutEmpty(), &edited)
	return g.checked(edited.request(), err)
}

// Methods has one way besides a squash, which the project chooses.
func (g gitLab) Methods(ctx context.Context, _ porcelain.PullRequest) ([]porcelain.MergeMethod, error) {
	p, err := g.project(ctx, g.site.Repo)
	mayKeepCommits := p.Squash != "always"
	return allowed(p.Squash != "never", mayKeepCommits && p.Method != "ff", mayKeepCommits && p.Method == "ff"), err
}

func (g gitLab) Merge(ctx context.Context, request porcelain.PullRequest, commit git.ID, method porcelain.MergeMethod) (ledger.TaskState, error) {
	p, err := g.project(ctx, g.site.Repo)
	if err != nil {
		return "", err
	}
	body := fields{"sha": commit, "squash": method == porcelain.Squash}
	if p.Trains {
		return ledger.Queued, g.write(ctx, http.MethodPost, g.trainPath(request.Number), body, nil)
	}
	var merged mergeRequest
	err = g.write(ctx, http.MethodPut, g.requestPath(request.Number)+"/merge", body, &merged)
	if givesNoCause := refusedWith(err, http.StatusMethodNotAllowed, "") || refusedWith(err, http.StatusUnprocessableEntity, ""); givesNoCause {
		if m, _ := g.mergeRequest(ctx, request.Number); m.MergeStatus != "" {
			err = fmt.Errorf("%w: %s", err, strings.ReplaceAll(m.MergeStatus, "_", " "))
		}
	}
	state := merged.request().State
	if err == nil && state != ledger.Merged && state != ledger.Queued {
		err = errors.New("the forge took the request, but did not merge")
	}
	return state, err
}

func (g gitLab) Protects(ctx context.Context, branch string) (bool, error) {
	return g.protects(ctx, projectPath(g.site.Repo)+"/repository/branches/"+url.PathEscape(branch))
}
