package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

func (s *Server) routeGitLab() {
	route := func(method, path string, handle func(call) (int, any)) {
		s.route(method+" /api/v4/projects/{project}"+path, handle)
	}
	route("GET", "", func(call) (int, any) {
		project := object{"id": 1, "merge_method": "merge", "squash_option": "default_off", "merge_trains_enabled": s.state.HasQueue}
		if !slices.Contains(s.state.Methods, "squash") {
			project["squash_option"] = "never"
		}
		return http.StatusOK, project
	})
	route("GET", "/repository/branches/{branch}", func(call) (int, any) { return http.StatusOK, object{"protected": true} })
	route("GET", "/members/all/{user}", func(c call) (int, any) {
		if slices.Contains(s.state.Writers, s.users[c.number("user")-1]) {
			return http.StatusOK, object{"access_level": 30}
		}
		return http.StatusOK, object{"access_level": 20}
	})

	route("GET", "/merge_requests", func(c call) (int, any) { return http.StatusOK, s.openOf(c.FormValue("source_branch"), s.listedRequest) })
	route("POST", "/merge_requests", func(c call) (int, any) {
		pull := &Pull{}
		c.set(&pull.Branch, "source_branch")
		s.state.Pulls = append(s.state.Pulls, pull)
		return http.StatusCreated, s.editRequest(len(s.state.Pulls), c)
	})
	route("GET", "/merge_requests/{number}", func(c call) (int, any) { return http.StatusOK, s.wholeRequest(c.number("number")) })
	route("PUT", "/merge_requests/{number}", func(c call) (int, any) { return http.StatusOK, s.editRequest(c.number("number"), c) })
	route("PUT", "/merge_requests/{number}/merge", func(c call) (int, any) {
		method := "merge"
		if c.body["squash"] == true {
			method = "squash"
		}
		if status := s.merge(s.pull(c.number("number")), c.body["sha"], method); status != http.StatusOK {
			return refusal(status, http.StatusText(status))
		}
		return http.StatusOK, s.wholeRequest(c.number("number"))
	})
	route("GET", "/merge_trains/merge_requests/{number}", func(c call) (int, any) {
		if !s.pull(c.number("number")).Queued {
			return refusal(http.StatusNotFound, "404 Not found")
		}
		return http.StatusOK, object{"status": "fresh"}
	})
	route("POST", "/merge_trains/merge_requests/{number}", func(c call) (int, any) {
		pull := s.pull(c.number("number"))
		if c.body["sha"] != pull.Head {
			return refusal(http.StatusConflict, "SHA does not match HEAD of source branch")
		}
		pull.Queued = true
		return http.StatusCreated, []object{{"status": "idle"}}
	})

	// A merge request's pipeline has its number. Checks with a slash in their name are in a child pipeline.
	const child = 1000
	route("GET", "/pipelines/{id}/jobs", func(c call) (int, any) {
		jobs := []object{{"id": child, "name": "may fail", "status": "failed", "allow_failure": true}}
		for _, check := range s.state.Checks[s.pull(c.number("id")%child).Head] {
			if isStatus(check) == (c.number("id") > child) {
				jobs = append(jobs, object{"id": idOf(&s.jobs, check), "name": check.Name, "status": gitLabStatus(check), "web_url": s.url + "/ci/" + check.Name})
			}
		}
		return http.StatusOK, jobs
	})
	route("GET", "/pipelines/{id}/bridges", func(c call) (int, any) {
		if c.number("id") > child {
			return http.StatusOK, []object{}
		}
		return http.StatusOK, []object{{"allow_failure": false, "downstream_pipeline": object{"id": child + c.number("id"), "project_id": 1}}}
	})
	route("GET", "/jobs/{id}/trace", func(c call) (int, any) { return http.StatusOK, s.jobs[c.number("id")-1].Log })
	route("GET", "/merge_requests/{number}/reviewers", s.reviewers)
	route("GET", "/merge_requests/{number}/discussions", s.discussions)
}

func gitLabStatus(check Check) string {
	return map[string]string{"pending": "running", "success": "success", "failure": "failed"}[check.State]
}

func (s *Server) member(name string) object {
	return object{"id": idOf(&s.users, name), "username": name}
}

func (s *Server) listedRequest(number int) object {
	pull, state, reviewers := s.pull(number), "opened", []object{}
	if pull.Merged {
		state = "merged"
	} else if pull.Closed {
		state = "closed"
	}
	for _, name := range s.state.Asked {
		reviewers = append(reviewers, s.member(name))
	}
	return object{
		"iid": number, "web_url": fmt.Sprint(s.Page, "/-/merge_requests/", number), "state": state, "draft": pull.Draft,
		"title": pull.Title, "description": pull.Body, "author": s.member("dev"), "reviewers": reviewers, "sha": pull.Head,
		"source_branch": pull.Branch, "target_branch": pull.Base, "source_project_id": 1, "target_project_id": 1, "detailed_merge_status": "not_approved",
	}
}

func (s *Server) wholeRequest(number int) object {
	shown, head := s.listedRequest(number), s.pull(number).Head
	for _, state := range []string{"success", "failure", "pending"} {
		if slices.ContainsFunc(s.state.Checks[head], func(check Check) bool { return check.State == state }) {
			shown["head_pipeline"] = object{"id": number, "project_id": 1, "sha": head, "ref": shown["source_branch"], "status": gitLabStatus(Check{State: state}), "web_url": s.url + "/ci"}
		}
	}
	return shown
}

func (s *Server) editRequest(number int, c call) object {
	pull := s.pull(number)
	c.set(&pull.Title, "title")
	c.set(&pull.Body, "description")
	c.set(&pull.Base, "target_branch")
	pull.Draft = strings.HasPrefix(pull.Title, "Draft:")
	if strings.Contains("\n"+pull.Body, "\n/merge") {
		s.t.Error("a description has run /merge")
	}
	return s.wholeRequest(number)
}

func (s *Server) reviewers(call) (int, any) {
	reviewers := []object{}
	for _, comment := range s.state.Comments {
		if comment.WantsChanges {
			reviewers = append(reviewers, object{"user": s.member(comment.Author), "state": "requested_changes"})
		}
	}
	return http.StatusOK, reviewers
}

func (s *Server) discussions(call) (int, any) {
	discussions := []object{{"notes": []object{{"id": 1, "body": "added 1 commit", "author": s.member("dev"), "system": true}}}}
	for i, comment := range s.state.Comments {
		discussions = append(discussions, object{"notes": []object{{
			"id": i + 2, "body": comment.Body, "author": s.member(comment.Author), "resolvable": !comment.WantsChanges, "resolved": comment.Resolved,
			"position": object{"new_path": comment.Path, "new_line": comment.Line, "old_line": nil},
		}}})
	}
	return http.StatusOK, discussions
}
