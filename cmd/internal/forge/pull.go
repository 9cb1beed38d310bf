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

// This file has what Gitea has taken over from GitHub's API.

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

func repoPath(site porcelain.ForgeSite) string { return "/repos/" + escapePath(site.Repo) }

func pullPath(site porcelain.ForgeSite, number int) string {
	return fmt.Sprintf("%s/pulls/%d", repoPath(site), number)
}

// statuses lists what other services have said of a commit.
func statuses(ctx context.Context, a *api, site porcelain.ForgeSite, commit git.ID) (checks []porcelain.ForgeCheck, err error) {
	type page struct {
		Statuses []struct {
			Context, Description string
			// GitHub has State, and Gitea has Status.
			State, Status string
			Link          string `json:"target_url"`
		}
	}
	err = eachPage(ctx, a, repoPath(site)+"/commits/"+string(commit)+"/status", nil, func(p page) bool {
		for _, status := range p.Statuses {
			check := porcelain.ForgeCheck{Name: status.Context, Commit: commit, Summary: status.Description, State: ledger.CheckPending}
			if link, err := site.Root.Parse(status.Link); err == nil && status.Link != "" {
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

// hasWriteAccess is false too where the forge will not say.
func hasWriteAccess(ctx context.Context, a *api, site porcelain.ForgeSite, login string) bool {
	var access struct{ Permission string }
	err := a.get(ctx, repoPath(site)+"/collaborators/"+url.PathEscape(login)+"/permission", &access)
	return err == nil && slices.Contains([]string{"write", "admin", "owner"}, access.Permission)
}
