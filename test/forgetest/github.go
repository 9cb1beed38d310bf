package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

func (s *Server) routeGitHub() {
	route := func(method, path string, handle func(call) (int, any)) {
		s.route(method+" /api/v3/repos/team/shop"+path, handle)
	}
	allows := func(method string) bool { return slices.Contains(s.state.Methods, method) }
	route("GET", "", func(call) (int, any) {
		return http.StatusOK, object{"allow_squash_merge": true, "allow_merge_commit": allows("merge"), "allow_rebase_merge": allows("rebase")}
	})
	route("GET", "/rules/branches/{branch...}", func(call) (int, any) {
		return http.StatusOK, []object{{"type": "pull_request", "parameters": object{"allowed_merge_methods": s.state.Methods}}}
	})
	route("GET", "/branches/{branch...}", func(call) (int, any) { return http.StatusOK, object{"protected": true} })
	route("GET", "/collaborators/{user}/permission", func(c call) (int, any) {
		if slices.Contains(s.state.Writers, c.PathValue("user")) {
			return http.StatusOK, object{"permission": "write"}
		}
		return http.StatusOK, object{"permission": "read"}
	})

	route("GET", "/pulls", func(c call) (int, any) {
		return http.StatusOK, s.openOf(strings.TrimPrefix(c.FormValue("head"), "team:"), s.listedPull)
	})
	route("POST", "/pulls", func(c call) (int, any) {
		pull := &Pull{Draft: c.body["draft"] == true}
		c.set(&pull.Branch, "head")
		s.state.Pulls = append(s.state.Pulls, pull)
		return http.StatusCreated, s.editPull(len(s.state.Pulls), c)
	})
	route("GET", "/pulls/{number}", func(c call) (int, any) { return http.StatusOK, s.wholePull(c.number("number")) })
	route("PATCH", "/pulls/{number}", func(c call) (int, any) { return http.StatusOK, s.editPull(c.number("number"), c) })
	route("PUT", "/pulls/{number}/merge", func(c call) (int, any) {
		if status := s.merge(s.pull(c.number("number")), c.body["sha"], fmt.Sprint(c.body["merge_method"])); status != http.StatusOK {
			return refusal(status, "Pull Request is not mergeable")
		}
		return http.StatusOK, object{"merged": true}
	})

	route("GET", "/commits/{commit}/check-runs", func(c call) (int, any) {
		if s.state.HidesCheckRuns {
			return refusal(http.StatusForbidden, "Resource not accessible by personal access token")
		}
		runs := s.actionsJobs(c.PathValue("commit"))
		for _, run := range runs {
			run["app"], run["details_url"] = object{"slug": "github-actions"}, run["html_url"]
			run["output"] = object{"title": nil, "summary": nil, "text": nil}
		}
		return http.StatusOK, object{"check_runs": runs}
	})
	route("GET", "/commits/{commit}/status", s.statuses)
	var commits []string
	route("GET", "/actions/runs", func(c call) (int, any) {
		return http.StatusOK, object{"workflow_runs": []object{{"id": idOf(&commits, c.FormValue("head_sha")), "workflow_id": 1, "event": "push"}}}
	})
	route("GET", "/actions/runs/{run}/jobs", func(c call) (int, any) {
		return http.StatusOK, object{"jobs": s.actionsJobs(commits[c.number("run")-1])}
	})
	route("GET", "/actions/jobs/{job}/logs", func(c call) (int, any) { return http.StatusFound, s.logs + "/?job=" + c.PathValue("job") })
	s.route("POST /api/graphql", s.graphQL)
}

func (s *Server) listedPull(number int) object {
	pull := s.pull(number)
	shown := object{
		"number": number, "node_id": fmt.Sprint(number), "html_url": fmt.Sprint(s.Page, "/pull/", number), "state": "closed",
		"title": pull.Title, "body": pull.Body, "draft": pull.Draft, "user": object{"login": "dev"}, "requested_reviewers": []object{},
		"head": object{"ref": pull.Branch, "sha": pull.Head}, "base": object{"ref": pull.Base},
	}
	if pull.isOpen() {
		shown["state"] = "open"
	}
	return shown
}

func (s *Server) wholePull(number int) object {
	shown := s.listedPull(number)
	shown["merged"] = s.pull(number).Merged
	return shown
}

func (s *Server) editPull(number int, c call) object {
	pull := s.pull(number)
	c.set(&pull.Title, "title")
	c.set(&pull.Body, "body")
	c.set(&pull.Base, "base")
	return s.wholePull(number)
}

// A check with a slash in its name is another service's, and so a status.
func isStatus(check Check) bool { return strings.Contains(check.Name, "/") }

func (s *Server) actionsJobs(commit string) []object {
	jobs := []object{}
	for _, check := range slices.DeleteFunc(slices.Clone(s.state.Checks[commit]), isStatus) {
		job := object{"id": idOf(&s.jobs, check), "name": check.Name, "html_url": s.url + "/ci/" + check.Name, "status": "completed", "conclusion": check.State}
		if check.State == "pending" {
			job["status"], job["conclusion"] = "in_progress", nil
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func (s *Server) statuses(c call) (int, any) {
	statuses := []object{}
	for _, check := range s.state.Checks[c.PathValue("commit")] {
		if isStatus(check) {
			statuses = append(statuses, object{"context": check.Name, "state": check.State, "description": check.Log, "target_url": s.url + "/ci/" + check.Name})
		}
	}
	return http.StatusOK, object{"state": "pending", "statuses": statuses}
}

// graphQL tells the client's few operations apart by a word. Whether an answer fits its query is for scripts/forgecheck to say.
func (s *Server) graphQL(c call) (int, any) {
	query, variables := c.body["query"].(string), c.body["variables"].(object)
	var number int
	_, _ = fmt.Sscan(fmt.Sprint(cmp.Or(variables["id"], variables["number"])), &number)
	about := func(fields object) object { return object{"repository": object{"pullRequest": fields}} }
	var data object
	switch pull := s.pull(number); {
	case strings.Contains(query, "markPullRequestReadyForReview"):
		pull.Draft, data = false, object{"markPullRequestReadyForReview": object{"clientMutationId": nil}}
	case strings.Contains(query, "enqueuePullRequest") && variables["head"] != pull.Head:
		return http.StatusOK, object{"errors": []object{{"type": "UNPROCESSABLE", "message": "Head sha didn't match expected head sha"}}}
	case strings.Contains(query, "enqueuePullRequest"):
		pull.Queued, data = true, object{"enqueuePullRequest": object{"clientMutationId": nil}}
	case strings.Contains(query, "isInMergeQueue"):
		data = about(object{"isInMergeQueue": pull.Queued, "isMergeQueueEnabled": s.state.HasQueue})
	default:
		data = about(s.review())
	}
	return http.StatusOK, object{"data": data}
}

func (s *Server) review() object {
	user := func(login string) object { return object{"__typename": "User", "login": login} }
	threads, reviews, events := []object{}, []object{}, []object{}
	for i, comment := range s.state.Comments {
		remark := object{"id": fmt.Sprint(i), "url": fmt.Sprint(s.Page, "/pull/1#r", i), "body": comment.Body, "author": user(comment.Author), "state": "SUBMITTED"}
		if comment.WantsChanges {
			remark["state"] = "CHANGES_REQUESTED"
			reviews = append(reviews, remark)
			continue
		}
		threads = append(threads, object{
			"isResolved": comment.Resolved, "path": comment.Path, "line": comment.Line, "originalLine": 1, "comments": object{"nodes": []object{remark}},
		})
	}
	for _, login := range s.state.Asked {
		events = append(events, object{"__typename": "ReviewRequestedEvent", "requestedReviewer": user(login)})
	}
	return object{
		"reviewThreads":            object{"nodes": threads, "pageInfo": object{"hasNextPage": false, "endCursor": nil}},
		"latestOpinionatedReviews": object{"nodes": reviews}, "timelineItems": object{"nodes": events},
	}
}
