package forge

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

type gitHub struct{ hubLike }

func isGitHubCloud(root url.URL) bool {
	return root.Host == "github.com" || strings.HasSuffix(root.Host, ".ghe.com")
}

// gitHubAPI is on a host of its own in GitHub's cloud, and in a folder on an Enterprise Server.
func gitHubAPI(root url.URL) string {
	if isGitHubCloud(root) {
		return "https://api." + root.Host
	}
	return root.String() + "/api/v3"
}

func (g gitHub) request(p pull) porcelain.PullRequest {
	request := p.request()
	for _, reviewer := range p.Reviewers {
		request.Invited = append(request.Invited, reviewer.Login)
	}
	return request
}

func (g gitHub) Find(ctx context.Context, branch string) (porcelain.PullRequest, error) {
	// Without an owner, the filter is ignored.
	query := url.Values{"state": {"open"}, "head": {path.Dir(g.site.Source()) + ":" + branch}}
	found, err := search(ctx, g.api, g.repoPath()+"/pulls", query, func(p pull) bool { return p.Head.Ref == branch })
	return g.found(g.request(found), err)
}

func (g gitHub) Get(ctx context.Context, number int) (porcelain.PullRequest, error) {
	var p pull
	err := g.get(ctx, g.pullPath(number), &p)
	request := g.request(p)
	if err == nil && request.State == ledger.InReview {
		// The rest of the answer is worth having without this.
		if queue, _ := g.mergeQueue(ctx, number); queue.IsInMergeQueue {
			request.State = ledger.Queued
		}
	}
	return g.checked(request, err)
}

func (g gitHub) Open(ctx context.Context, proposal porcelain.Proposal) (porcelain.PullRequest, error) {
	body := fields{"title": proposal.Title, "body": proposal.Body, "head": g.site.Head(proposal.Branch), "base": proposal.Base, "draft": !proposal.Ready}.withoutEmpty()
	if sameOwner := g.site.Fork != "" && strings.EqualFold(path.Dir(g.site.Fork), path.Dir(g.site.Repo)); sameOwner {
		body["head_repo"] = g.site.Fork
	}
	var made pull
	err := g.write(ctx, http.MethodPost, g.repoPath()+"/pulls", body, &made)
	if planHasNoDrafts := refusedWith(err, http.StatusUnprocessableEntity, "draft pull requests are not supported"); planHasNoDrafts {
		body["draft"] = false
		err = g.write(ctx, http.MethodPost, g.repoPath()+"/pulls", body, &made)
	}
	return g.checked(g.request(made), err)
}

func (g gitHub) Edit(ctx context.Context, request porcelain.PullRequest, edit porcelain.RequestEdit) (porcelain.PullRequest, error) {
	if body := (fields{"title": edit.Title, "body": edit.Body, "base": edit.Base}).withoutEmpty(); len(body) > 0 {
		var edited pull
		if err := g.write(ctx, http.MethodPatch, g.pullPath(request.Number), body, &edited); err != nil {
			return porcelain.PullRequest{}, err
		}
		request = g.request(edited)
	}
	if !edit.Ready || request.State != ledger.Draft {
		return g.checked(request, nil)
	}
	request.State = ledger.InReview
	return g.checked(request, g.mutate(ctx, markReady, fields{"id": request.Node}))
}

// Methods narrows what the repository allows by the rules of the base.
func (g gitHub) Methods(ctx context.Context, request porcelain.PullRequest) ([]porcelain.MergeMethod, error) {
	// A token that may not see these settings gets none of them.
	repo := struct {
		Squash bool `json:"allow_squash_merge"`
		Merge  bool `json:"allow_merge_commit"`
		Rebase bool `json:"allow_rebase_merge"`
	}{true, true, true}
	if err := g.get(ctx, g.repoPath(), &repo); err != nil {
		return nil, err
	}
	type rule struct {
		Type       string
		Parameters struct {
			Methods []porcelain.MergeMethod `json:"allowed_merge_methods"`
		}
	}
	rules, err := list[rule](ctx, g.api, g.repoPath()+"/rules/branches/"+escapePath(request.Base))
	return slices.DeleteFunc(allowed(repo.Squash, repo.Merge, repo.Rebase), func(method porcelain.MergeMethod) bool {
		return slices.ContainsFunc(rules, func(r rule) bool {
			isLeftOut := r.Parameters.Methods != nil && !slices.Contains(r.Parameters.Methods, method)
			return isLeftOut || r.Type == "required_linear_history" && method == porcelain.MergeCommit
		})
	}), optional(err)
}

// Merge leaves the method to a queue, which has its own.
func (g gitHub) Merge(ctx context.Context, request porcelain.PullRequest, commit git.ID, method porcelain.MergeMethod) (ledger.TaskState, error) {
	queue, err := g.mergeQueue(ctx, request.Number)
	if err != nil {
		return "", err
	}
	if queue.IsMergeQueueEnabled {
		return ledger.Queued, g.mutate(ctx, enqueue, fields{"id": request.Node, "head": commit})
	}
	var result struct{ Merged bool }
	err = g.write(ctx, http.MethodPut, g.pullPath(request.Number)+"/merge", fields{"sha": commit, "merge_method": method}, &result)
	if err == nil && !result.Merged {
		err = errors.New("the forge took the request, but did not merge")
	}
	return ledger.Merged, err
}
