package forge

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// hubLike is what Gitea has taken over from GitHub's API.
type hubLike struct{ *api }

type user struct{ Login string }

type pull struct {
	Number             int
	Node               string `json:"node_id"`
	Link               string `json:"html_url"`
	Title, Body, State string
	Draft, Merged      bool
	User               user
	Reviewers          []user `json:"requested_reviewers"`
	Base               struct{ Ref string }
	Head               struct {
		Ref  string
		SHA  git.ID
		Repo struct {
			FullName string `json:"full_name"`
		}
	}
}

func (p pull) request() porcelain.PullRequest {
	request := porcelain.PullRequest{
		Number: p.Number, Node: p.Node, Link: p.Link, Title: p.Title, Body: p.Body, State: ledger.InReview,
		Branch: p.Head.Ref, Base: p.Base.Ref, Head: p.Head.SHA, Invited: []string{p.User.Login},
	}
	switch {
	case p.Merged:
		request.State = ledger.Merged
	case p.State == "closed":
		request.State = ledger.Closed
	case p.Draft:
		request.State = ledger.Draft
	}
	return request
}

func (g hubLike) repoPath() string { return "/repos/" + escapePath(g.site.Repo) }

func (g hubLike) pullPath(number int) string { return fmt.Sprintf("%s/pulls/%d", g.repoPath(), number) }

func (g hubLike) Protects(ctx context.Context, branch string) (bool, error) {
	return g.protects(ctx, g.repoPath()+"/branches/"+escapePath(branch))
}

// Checks lists the statuses that other services have given a commit.
func (g hubLike) Checks(ctx context.Context, _ porcelain.PullRequest, commit git.ID) (checks []porcelain.ForgeCheck, err error) {
	type page struct {
		Statuses []struct {
			Context, Description string
			// GitHub has State, and Gitea has Status.
			State, Status string
			Link          string `json:"target_url"`
		}
	}
	err = eachPage(ctx, g.api, g.repoPath()+"/commits/"+string(commit)+"/status", nil, func(p page) bool {
		for _, status := range p.Statuses {
			check := porcelain.ForgeCheck{Name: status.Context, Commit: commit, Summary: status.Description, State: ledger.CheckPending}
			if link, err := g.site.Root.Parse(status.Link); err == nil && status.Link != "" {
				check.Link = link.String()
			}
			switch status.State + status.Status {
			case "success", "skipped", "warning":
				check.State = ledger.CheckPassed
			case "failure", "error":
				check.State = ledger.CheckFailed
			}
			checks = append(checks, check)
		}
		return true
	})
	return checks, err
}

// trusted marks the comments of those who were invited, or who have write access.
func (g hubLike) trusted(ctx context.Context, comments []porcelain.ForgeComment, invited []string) []porcelain.ForgeComment {
	return trust(comments, invited, func(login string) bool {
		var access struct{ Permission string }
		err := g.get(ctx, g.repoPath()+"/collaborators/"+url.PathEscape(login)+"/permission", &access)
		return err == nil && slices.Contains([]string{"write", "admin", "owner"}, access.Permission)
	})
}
