package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	developerAccess = 30
	// GitLab lets child pipelines nest this deep.
	childDepth = 2
)

type pipeline struct {
	ID int64
	// Project may be a fork.
	Project     int64 `json:"project_id"`
	SHA         git.ID
	Ref, Status string
	Link        string `json:"web_url"`
}

// job is also a bridge, which starts a pipeline.
type job struct {
	ID           int64
	Name, Status string
	MayFail      bool      `json:"allow_failure"`
	Link         string    `json:"web_url"`
	Downstream   *pipeline `json:"downstream_pipeline"`
}

func gitLabState(status string) ledger.CheckState {
	switch status {
	case "success", "skipped":
		return ledger.CheckPassed
	case "failed", "canceled":
		return ledger.CheckFailed
	}
	return ledger.CheckPending
}

// Checks are the jobs of the request's pipeline. Where they do not explain its state, the pipeline is one too.
func (g gitLab) Checks(ctx context.Context, request porcelain.PullRequest, commit git.ID) ([]porcelain.ForgeCheck, error) {
	m, err := g.mergeRequest(ctx, request.Number)
	if err != nil || m.Pipeline == nil {
		return nil, err
	}
	if tests, err := g.tests(ctx, *m.Pipeline, commit); err != nil || !tests {
		return nil, err
	}
	checks, err := g.jobs(ctx, *m.Pipeline, childDepth)
	whole := porcelain.ForgeCheck{Name: "pipeline", State: gitLabState(m.Pipeline.Status), Link: m.Pipeline.Link}
	if !slices.ContainsFunc(checks, func(c porcelain.ForgeCheck) bool { return c.State == whole.State }) {
		checks = append(checks, whole)
	}
	return checks, err
}

// tests reports whether a pipeline runs on a commit, or on a trial merge of it.
func (g gitLab) tests(ctx context.Context, p pipeline, commit git.ID) (bool, error) {
	if isTrialMerge := strings.HasPrefix(p.Ref, "refs/merge-requests/") && !strings.HasSuffix(p.Ref, "/head"); p.SHA == commit || !isTrialMerge {
		return p.SHA == commit, nil
	}
	var merge struct {
		Parents []git.ID `json:"parent_ids"`
	}
	err := g.get(ctx, fmt.Sprintf("/projects/%d/repository/commits/%s", p.Project, url.PathEscape(string(p.SHA))), &merge)
	// If that cannot be told, a failure must not pass for no checks.
	return len(merge.Parents) < 2 || slices.Contains(merge.Parents, commit), optional(err)
}

func (g gitLab) jobs(ctx context.Context, p pipeline, depth int) (checks []porcelain.ForgeCheck, err error) {
	path := fmt.Sprintf("/projects/%d/pipelines/%d", p.Project, p.ID)
	jobs, err := list[job](ctx, g.api, path+"/jobs")
	if optional(err) != nil {
		return nil, err
	}
	for _, j := range jobs {
		if !j.MayFail {
			checks = append(checks, porcelain.ForgeCheck{
				Name: j.Name, State: gitLabState(j.Status), Link: j.Link, Commit: p.SHA, LogPath: fmt.Sprintf("/projects/%d/jobs/%d/trace", p.Project, j.ID),
			})
		}
	}
	if depth == 0 {
		return checks, nil
	}
	bridges, err := list[job](ctx, g.api, path+"/bridges")
	for _, bridge := range bridges {
		if bridge.MayFail || bridge.Downstream == nil {
			continue
		}
		bridge.Downstream.Project = cmp.Or(bridge.Downstream.Project, p.Project)
		more, err := g.jobs(ctx, *bridge.Downstream, depth-1)
		if err != nil {
			return nil, err
		}
		checks = append(checks, more...)
	}
	return checks, optional(err)
}

type discussion struct {
	Notes []struct {
		ID                           int64
		Body                         string
		Author                       member
		System, Resolvable, Resolved bool
		Position                     struct {
			Path    string `json:"new_path"`
			Line    int    `json:"new_line"`
			OldLine int    `json:"old_line"`
		}
	}
}

type reviewer struct {
	User  member
	State string
}

func (g gitLab) Comments(ctx context.Context, request porcelain.PullRequest) (comments []porcelain.ForgeComment, err error) {
	reviewers, err := list[reviewer](ctx, g.api, g.requestPath(request.Number)+"/reviewers")
	if optional(err) != nil {
		return nil, err
	}
	ids := map[string]int64{}
	for _, r := range reviewers {
		if r.State == "requested_changes" {
			ids[r.User.Username] = r.User.ID
			comments = append(comments, porcelain.ForgeComment{ID: fmt.Sprint("review-", r.User.ID), Author: r.User.Username, WantsChanges: true, Link: request.Link})
		}
	}
	discussions, err := list[discussion](ctx, g.api, g.requestPath(request.Number)+"/discussions")
	if err != nil {
		return nil, err
	}
	for _, d := range discussions {
		for _, note := range d.Notes {
			if note.Resolvable && !note.Resolved && !note.System {
				ids[note.Author.Username] = note.Author.ID
				comments = append(comments, porcelain.ForgeComment{
					ID: fmt.Sprint(note.ID), Author: note.Author.Username, Link: fmt.Sprintf("%s#note_%d", request.Link, note.ID), Body: note.Body,
					Path: note.Position.Path, Line: cmp.Or(note.Position.Line, note.Position.OldLine),
				})
			}
		}
	}
	return trust(comments, request.Invited, func(author string) bool { return g.isDeveloper(ctx, ids[author]) }), nil
}

// isDeveloper counts the members of the project's groups too.
func (g gitLab) isDeveloper(ctx context.Context, user int64) bool {
	var membership struct {
		Level int `json:"access_level"`
	}
	return g.get(ctx, fmt.Sprintf("%s/members/all/%d", projectPath(g.site.Repo), user), &membership) == nil && membership.Level >= developerAccess
}
