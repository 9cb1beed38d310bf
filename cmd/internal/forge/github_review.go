package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const actionsApp = "github-actions"

type checkRun struct {
	ID                       int64
	Name, Status, Conclusion string
	Link                     string `json:"html_url"`
	Details                  string `json:"details_url"`
	App                      struct{ Slug string }
	Output                   struct{ Title, Summary, Text string }
}

func (r checkRun) state() ledger.CheckState {
	switch {
	case r.Status != "completed":
		return ledger.CheckPending
	case r.Conclusion == "success", r.Conclusion == "neutral", r.Conclusion == "skipped":
		return ledger.CheckPassed
	}
	return ledger.CheckFailed
}

// Checks reads both the runs of apps and the older statuses.
func (g gitHub) Checks(ctx context.Context, request porcelain.PullRequest, commit git.ID) (checks []porcelain.ForgeCheck, err error) {
	runs, err := g.checkRuns(ctx, g.repoPath()+"/commits/"+string(commit)+"/check-runs")
	// A fine-grained token may not read check runs, but can be given Actions.
	if refusedWith(err, http.StatusForbidden, "not accessible") {
		runs, err = g.actionsJobs(ctx, commit)
	}
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		check := porcelain.ForgeCheck{
			Name: run.Name, State: run.state(), Link: cmp.Or(run.Details, run.Link), Commit: commit,
			Summary: strings.TrimSpace(run.Output.Title + "\n" + run.Output.Summary + "\n" + run.Output.Text),
		}
		// A job of Actions has the id of its check run, and names no app.
		if cmp.Or(run.App.Slug, actionsApp) == actionsApp {
			check.LogPath = fmt.Sprintf("%s/actions/jobs/%d/logs", g.repoPath(), run.ID)
		}
		checks = append(checks, check)
	}
	others, err := g.hubLike.Checks(ctx, request, commit)
	return append(checks, others...), err
}

// checkRuns also reads a list of jobs, which are alike.
func (g gitHub) checkRuns(ctx context.Context, path string) (runs []checkRun, err error) {
	type page struct {
		Runs []checkRun `json:"check_runs"`
		Jobs []checkRun
	}
	err = eachPage(ctx, g.api, path, nil, func(p page) bool {
		runs = slices.Concat(runs, p.Runs, p.Jobs)
		return true
	})
	return runs, err
}

// actionsJobs lists those of each workflow's newest run for an event.
func (g gitHub) actionsJobs(ctx context.Context, commit git.ID) (jobs []checkRun, err error) {
	type trigger struct {
		Workflow int64 `json:"workflow_id"`
		Event    string
	}
	var newestFirst struct {
		Runs []struct {
			ID int64
			trigger
		} `json:"workflow_runs"`
	}
	if err := g.get(ctx, g.repoPath()+"/actions/runs?per_page=100&head_sha="+string(commit), &newestFirst); err != nil {
		return nil, err
	}
	seen := map[trigger]bool{}
	for _, run := range newestFirst.Runs {
		if seen[run.trigger] {
			continue
		}
		more, err := g.checkRuns(ctx, fmt.Sprintf("%s/actions/runs/%d/jobs", g.repoPath(), run.ID))
		if err != nil {
			return nil, err
		}
		seen[run.trigger], jobs = true, append(jobs, more...)
	}
	return jobs, nil
}

type actor struct {
	Type  string `json:"__typename"`
	Login string
}

// name keeps an app from passing for the user of its name.
func (a actor) name() string {
	if a.Type == "Bot" {
		return strings.TrimSuffix(a.Login, "[bot]") + "[bot]"
	}
	return a.Login
}

// remark is a review, or a comment in one.
type remark struct {
	ID, URL, Body, State string
	Author               actor
}

func (r remark) comment() porcelain.ForgeComment {
	return porcelain.ForgeComment{ID: r.ID, Author: r.Author.name(), Link: r.URL, Body: r.Body}
}

type reviewPage struct {
	ReviewThreads struct {
		PageInfo struct {
			HasNextPage bool
			EndCursor   string
		}
		Nodes []struct {
			IsResolved         bool
			Path               string
			Line, OriginalLine int
			Comments           struct{ Nodes []remark }
		}
	}
	LatestOpinionatedReviews struct{ Nodes []remark }
	TimelineItems            struct {
		Nodes []struct {
			Type              string `json:"__typename"`
			RequestedReviewer actor
		}
	}
}

func (p reviewPage) unresolved() (comments []porcelain.ForgeComment) {
	for _, thread := range p.ReviewThreads.Nodes {
		for _, r := range thread.Comments.Nodes {
			if isSent := r.State != "PENDING"; isSent && !thread.IsResolved {
				comment := r.comment()
				comment.Path, comment.Line = thread.Path, cmp.Or(thread.Line, thread.OriginalLine)
				comments = append(comments, comment)
			}
		}
	}
	return comments
}

func (p reviewPage) requestsForChanges() (comments []porcelain.ForgeComment) {
	for _, review := range p.LatestOpinionatedReviews.Nodes {
		if review.State == "CHANGES_REQUESTED" {
			comment := review.comment()
			comment.WantsChanges = true
			comments = append(comments, comment)
		}
	}
	return comments
}

// asked goes by history, since a reviewer leaves the list of those awaited by answering.
func (p reviewPage) asked() (logins []string) {
	for _, event := range p.TimelineItems.Nodes {
		login := event.RequestedReviewer.name()
		logins = slices.DeleteFunc(logins, func(earlier string) bool { return earlier == login })
		if event.Type == "ReviewRequestedEvent" {
			logins = append(logins, login)
		}
	}
	return logins
}

func (g gitHub) Comments(ctx context.Context, request porcelain.PullRequest) (comments []porcelain.ForgeComment, err error) {
	var page reviewPage
	variables := fields{}
	for range maxPages {
		if page, err = askAbout[reviewPage](ctx, g, request.Number, reviewQuery, variables); err != nil {
			return nil, err
		}
		comments = append(comments, page.unresolved()...)
		if !page.ReviewThreads.PageInfo.HasNextPage {
			break
		}
		variables["after"] = page.ReviewThreads.PageInfo.EndCursor
	}
	return g.trusted(ctx, append(page.requestsForChanges(), comments...), append(page.asked(), request.Invited...)), nil
}
