package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
)

// Log looks for the job of Actions behind a status, which is named "WORKFLOW / JOB (EVENT)". Forgejo may lack these calls.
func (g gitea) Log(ctx context.Context, check porcelain.ForgeCheck) (string, error) {
	var found struct {
		Runs []struct{ ID int64 } `json:"workflow_runs"`
	}
	actions := g.repoPath() + "/actions"
	if err := g.get(ctx, actions+"/runs?"+url.Values{"head_sha": {string(check.Commit)}}.Encode(), &found); err != nil {
		return "", optional(err)
	}
	for _, run := range found.Runs {
		var inRun struct {
			Jobs []struct {
				ID               int64
				Name, Conclusion string
			}
		}
		if err := g.get(ctx, fmt.Sprintf("%s/runs/%d/jobs", actions, run.ID), &inRun); err != nil {
			return "", optional(err)
		}
		for _, job := range inRun.Jobs {
			if job.Conclusion == "failure" && (check.Name == job.Name || strings.Contains(check.Name, " / "+job.Name+" (")) {
				return g.api.Log(ctx, porcelain.ForgeCheck{LogPath: fmt.Sprintf("%s/jobs/%d/logs", actions, job.ID)})
			}
		}
	}
	return "", nil
}

type giteaReview struct {
	ID          int64
	State, Body string
	User        user
	Dismissed   bool
	Comments    int    `json:"comments_count"`
	Link        string `json:"html_url"`
}

type giteaComment struct {
	ID         int64
	Body, Path string
	User       user
	Resolver   *user
	Line       int    `json:"position"`
	OldLine    int    `json:"original_position"`
	Link       string `json:"html_url"`
}

func (g gitea) Comments(ctx context.Context, request porcelain.PullRequest) ([]porcelain.ForgeComment, error) {
	path := g.pullPath(request.Number) + "/reviews"
	reviews, err := list[giteaReview](ctx, g.api, path)
	if err != nil {
		return nil, err
	}
	comments := standingRequestsForChanges(reviews)
	for _, review := range reviews {
		// An admin is shown the reviews that others have not sent yet.
		if review.Comments == 0 || review.State == "PENDING" {
			continue
		}
		var inReview []giteaComment
		if err := g.get(ctx, fmt.Sprintf("%s/%d/comments", path, review.ID), &inReview); err != nil {
			return nil, err
		}
		comments = append(comments, unresolvedConversations(inReview)...)
	}
	if len(comments) == 0 {
		return nil, nil
	}
	asked, err := g.asked(ctx, request.Number)
	// A token for the repository alone may not read the history, and then only a request that is still open shows.
	for _, review := range reviews {
		if review.State == "REQUEST_REVIEW" {
			asked = append(asked, review.User.Login)
		}
	}
	// Gitea tells only admins who may write, but the owner is plain from the name.
	owner, _, _ := strings.Cut(g.site.Repo, "/")
	return g.trusted(ctx, comments, slices.Concat(asked, request.Invited, []string{owner})), optional(err)
}

// standingRequestsForChanges leaves out those that were dismissed, or that a later verdict of their author has replaced.
func standingRequestsForChanges(reviews []giteaReview) (comments []porcelain.ForgeComment) {
	for _, review := range slices.SortedFunc(slices.Values(reviews), func(a, b giteaReview) int { return cmp.Compare(a.ID, b.ID) }) {
		wantsChanges := review.State == "REQUEST_CHANGES"
		if wantsChanges || review.State == "APPROVED" {
			comments = slices.DeleteFunc(comments, func(c porcelain.ForgeComment) bool { return c.Author == review.User.Login })
		}
		if wantsChanges && !review.Dismissed {
			comments = append(comments, porcelain.ForgeComment{
				ID: fmt.Sprint("review-", review.ID), Author: review.User.Login, WantsChanges: true, Link: review.Link, Body: review.Body,
			})
		}
	}
	return comments
}

// unresolvedConversations goes by the first comment on each line, since its replies never have a resolver.
func unresolvedConversations(inReview []giteaComment) (comments []porcelain.ForgeComment) {
	type place struct {
		path          string
		line, oldLine int
	}
	resolved := map[place]bool{}
	for _, c := range slices.SortedFunc(slices.Values(inReview), func(a, b giteaComment) int { return cmp.Compare(a.ID, b.ID) }) {
		at := place{c.Path, c.Line, c.OldLine}
		resolved[at] = resolved[at] || c.Resolver != nil
		if !resolved[at] {
			comments = append(comments, porcelain.ForgeComment{
				ID: fmt.Sprint(c.ID), Author: c.User.Login, Path: c.Path, Line: cmp.Or(c.Line, c.OldLine), Link: c.Link, Body: c.Body,
			})
		}
	}
	return comments
}

// asked goes by history. A pull request's own list of reviewers has whoever has reviewed it, asked or not.
func (g gitea) asked(ctx context.Context, number int) (logins []string, err error) {
	type event struct {
		Type     string
		Assignee user
		Removed  bool `json:"removed_assignee"`
	}
	// With no page named, the whole timeline comes.
	var events []event
	err = g.get(ctx, fmt.Sprintf("%s/issues/%d/timeline", g.repoPath(), number), &events)
	for _, e := range events {
		if e.Type != "review_request" {
			continue
		}
		logins = slices.DeleteFunc(logins, func(earlier string) bool { return earlier == e.Assignee.Login })
		if !e.Removed {
			logins = append(logins, e.Assignee.Login)
		}
	}
	return logins, err
}
