package forge

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const madeUpToken = "made" + "-up"

// exchange is a request that a stand-in expects, with its body, and the answer to it.
type exchange struct {
	request, answer string
	status          int
	header          http.Header
}

// standIn connects to a server on loopback that insists on these exchanges, in order.
func standIn(t *testing.T, site porcelain.ForgeSite, exchanges ...exchange) porcelain.Forge {
	var served atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got, i := strings.TrimSpace(r.Method+" "+r.RequestURI+" "+string(body)), int(served.Add(1))-1
		if i >= len(exchanges) || got != exchanges[i].request || !strings.HasSuffix(r.Header.Get("Authorization"), " "+madeUpToken) {
			t.Errorf("request %d was %s, with %q", i, got, r.Header.Get("Authorization"))
			return
		}
		for name, values := range exchanges[i].header {
			w.Header()[name] = values
		}
		w.WriteHeader(cmp.Or(exchanges[i].status, http.StatusOK))
		fmt.Fprint(w, exchanges[i].answer)
	}))
	t.Cleanup(func() {
		if server.Close(); int(served.Load()) != len(exchanges) {
			t.Errorf("got %d requests, want %d", served.Load(), len(exchanges))
		}
	})
	site.Root, site.Repo, site.Configured = url.URL{Scheme: "http", Host: server.Listener.Addr().String()}, cmp.Or(site.Repo, "team/shop"), true
	env := Environment{"GH_ENTERPRISE_TOKEN=" + madeUpToken, "GITLAB_TOKEN=" + madeUpToken, "GITEA_TOKEN=" + madeUpToken}
	forge, err := Connector{env, t.TempDir()}.Connect(t.Context(), site, newWorktree(t, ""))
	if err != nil {
		t.Fatal(err)
	}
	return forge
}

const (
	link      = "https://example.com/7"
	aPull     = `{"number": 7, "html_url": "` + link + `", "draft": true, "head": {"ref": "agent/a", "repo": {"full_name": "Me/shop"}}}`
	aMerge    = `{"iid": 7, "web_url": "` + link + `", "draft": true, "source_branch": "agent/a", "source_project_id": 2, "target_project_id": 1}`
	hubPulls  = "/api/v3/repos/team/shop/pulls"
	teaPulls  = "/api/v1/repos/team/shop/pulls"
	labMerges = "/api/v4/projects/team%2Fshop/merge_requests"
)

var (
	proposal = porcelain.Proposal{Title: "Add a", Branch: "agent/a", Base: "main"}
	draft    = porcelain.PullRequest{Number: 7, Link: link, State: ledger.Draft}
)

func TestOpen(t *testing.T) {
	for name, test := range map[string]struct {
		site      porcelain.ForgeSite
		exchanges []exchange
		want      porcelain.PullRequest
	}{
		"GitHub": {porcelain.ForgeSite{Kind: porcelain.GitHub}, []exchange{
			{request: "POST " + hubPulls + ` {"base":"main","draft":true,"head":"agent/a","title":"Add a"}`, answer: aPull},
		}, draft},
		"GitHub, from a fork of the same owner": {porcelain.ForgeSite{Kind: porcelain.GitHub, Fork: "team/copy"}, []exchange{
			{request: "POST " + hubPulls + ` {"base":"main","draft":true,"head":"team:agent/a","head_repo":"team/copy","title":"Add a"}`, answer: aPull},
		}, draft},
		"GitHub, on a plan without drafts": {porcelain.ForgeSite{Kind: porcelain.GitHub}, []exchange{
			{request: "POST " + hubPulls + ` {"base":"main","draft":true,"head":"agent/a","title":"Add a"}`, status: 422, answer: `{"message": "Draft pull requests are not supported in this repository."}`},
			{request: "POST " + hubPulls + ` {"base":"main","draft":false,"head":"agent/a","title":"Add a"}`, answer: `{"number": 7, "html_url": "` + link + `"}`},
		}, porcelain.PullRequest{Number: 7, Link: link, State: ledger.InReview}},
		"GitLab, before it has seen the branch": {porcelain.ForgeSite{Kind: porcelain.GitLab}, []exchange{
			{request: "POST " + labMerges + ` {"source_branch":"agent/a","target_branch":"main","title":"Draft: Add a"}`, status: 400, answer: `{"message": {"source_branch": ["does not exist"]}}`},
			{request: "POST " + labMerges + ` {"source_branch":"agent/a","target_branch":"main","title":"Draft: Add a"}`, answer: aMerge},
		}, draft},
		"GitLab, from a fork": {porcelain.ForgeSite{Kind: porcelain.GitLab, Repo: "a/b/shop", Fork: "me/shop"}, []exchange{
			{request: "GET /api/v4/projects/a%2Fb%2Fshop", answer: `{"id": 1}`},
			{request: `POST /api/v4/projects/me%2Fshop/merge_requests {"source_branch":"agent/a","target_branch":"main","target_project_id":1,"title":"Draft: Add a"}`, answer: aMerge},
		}, draft},
		"Gitea, from a fork": {porcelain.ForgeSite{Kind: porcelain.Gitea, Fork: "me/shop"}, []exchange{
			{request: "POST " + teaPulls + ` {"base":"main","head":"me:agent/a","title":"WIP: Add a"}`, answer: aPull},
		}, draft},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := standIn(t, test.site, test.exchanges...).Open(t.Context(), proposal); err != nil || got.Link != test.want.Link || got.State != test.want.State {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestFind(t *testing.T) {
	labList := exchange{request: "GET " + labMerges + "?page=1&per_page=100&source_branch=agent%2Fa&state=opened", answer: "[" + aMerge + "]"}
	for name, test := range map[string]struct {
		site      porcelain.ForgeSite
		exchanges []exchange
		want      porcelain.PullRequest
	}{
		"GitHub": {porcelain.ForgeSite{Kind: porcelain.GitHub, Fork: "me/shop"}, []exchange{
			{request: "GET " + hubPulls + "?head=me%3Aagent%2Fa&page=1&per_page=100&state=open", answer: "[" + aPull + "]"},
		}, draft},
		"GitLab, from a fork": {porcelain.ForgeSite{Kind: porcelain.GitLab, Fork: "me/shop"}, []exchange{
			{request: "GET /api/v4/projects/me%2Fshop", answer: `{"id": 2}`}, labList,
		}, draft},
		"GitLab, a stranger's": {porcelain.ForgeSite{Kind: porcelain.GitLab}, []exchange{labList}, porcelain.PullRequest{}},
		"Gitea, on the second page": {porcelain.ForgeSite{Kind: porcelain.Gitea, Fork: "me/shop"}, []exchange{
			{request: "GET " + teaPulls + "?limit=50&page=1&state=open", answer: `[{"number": 8}]`, header: http.Header{"Link": {`</elsewhere>; rel="next"`}}},
			{request: "GET " + teaPulls + "?limit=50&page=2&state=open", answer: "[" + aPull + "]"},
		}, draft},
		"Gitea, a stranger's": {porcelain.ForgeSite{Kind: porcelain.Gitea}, []exchange{
			{request: "GET " + teaPulls + "?limit=50&page=1&state=open", answer: "[" + aPull + "]"},
		}, porcelain.PullRequest{}},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := standIn(t, test.site, test.exchanges...).Find(t.Context(), "agent/a"); err != nil || got.Link != test.want.Link || got.State != test.want.State {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestMergedAndProtects(t *testing.T) {
	const protected = `{"protected": true}`
	for _, forge := range []porcelain.Forge{
		standIn(t, porcelain.ForgeSite{Kind: porcelain.GitHub},
			exchange{request: "GET " + hubPulls + "/7", answer: `{"number": 7, "html_url": "` + link + `", "merged": true, "head": {"sha": "abc"}}`},
			exchange{request: "GET /api/v3/repos/team/shop/branches/release/1", answer: protected}),
		standIn(t, porcelain.ForgeSite{Kind: porcelain.GitLab},
			exchange{request: "GET " + labMerges + "/7", answer: `{"iid": 7, "web_url": "` + link + `", "state": "merged", "sha": "abc"}`},
			exchange{request: "GET /api/v4/projects/team%2Fshop/repository/branches/release%2F1", answer: protected}),
		standIn(t, porcelain.ForgeSite{Kind: porcelain.Gitea},
			exchange{request: "GET " + teaPulls + "/7", answer: `{"number": 7, "html_url": "` + link + `", "merged": true, "head": {"sha": "later"}}`},
			exchange{request: "GET /api/v1/repos/team/shop/git/refs/pull/7/head", answer: `[{"object": {"sha": "abc"}}]`},
			exchange{request: "GET /api/v1/repos/team/shop/branches/release/1", answer: protected}),
	} {
		if got, err := forge.Get(t.Context(), 7); got.State != ledger.Merged || got.Head != "abc" || err != nil {
			t.Errorf("%T: got %+v, %v", forge, got, err)
		}
		if protects, err := forge.Protects(t.Context(), "release/1"); !protects || err != nil {
			t.Errorf("%T: protects %t, %v", forge, protects, err)
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	for want, answer := range map[string]exchange{
		"401 (bad [token]): the token is wrong":     {status: 401, answer: `{"message": "bad ` + madeUpToken + `"}`},
		"403: the token is not allowed":             {status: 403},
		"rate limit is used up until 00:01 UTC":     {status: 403, header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"60"}}},
		"429: the rate limit is used up":            {status: 429, header: http.Header{"Retry-After": {"30"}}},
		"(Validation Failed; No commits between)":   {status: 422, answer: `{"message": "Validation Failed", "errors": [{"code": "custom", "message": "No commits between"}]}`},
		"307: a redirect is never followed":         {status: 307, header: http.Header{"Location": {"/moved"}}},
		"answered 502":                              {status: 502, answer: "<html>"},
		"did not answer as that kind of forge does": {answer: "<html>"},
		"has no link": {answer: `{"number": 7, "html_url": "javascript:x"}`},
	} {
		answer.request = "POST " + hubPulls + ` {"base":"main","draft":true,"head":"agent/a","title":"Add a"}`
		if _, err := standIn(t, porcelain.ForgeSite{Kind: porcelain.GitHub}, answer).Open(t.Context(), proposal); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGitHubAPI(t *testing.T) {
	for host, want := range map[string]string{
		"github.com": "https://api.github.com", "team.ghe.com": "https://api.team.ghe.com", "github.example.com": "https://github.example.com/api/v3",
	} {
		if got := gitHubAPI(url.URL{Scheme: "https", Host: host}); got != want {
			t.Errorf("%s: got %s", host, got)
		}
	}
}

func TestGiteasChecksAndALog(t *testing.T) {
	const repo = "GET /api/v1/repos/team/shop"
	forge := standIn(t, porcelain.ForgeSite{Kind: porcelain.Gitea},
		exchange{request: repo + "/commits/abc/status?limit=50&page=1", answer: `{"statuses": [{"context": "lint", "status": "warning"}]}`, header: http.Header{"X-Total-Count": {"51"}}},
		exchange{request: repo + "/commits/abc/status?limit=50&page=2", answer: `{"statuses": [{"context": "CI / unit (push)", "status": "failure", "target_url": "/runs/1"}]}`},
		exchange{request: repo + "/actions/runs?head_sha=abc", answer: `{"workflow_runs": [{"id": 1}]}`},
		exchange{request: repo + "/actions/runs/1/jobs", answer: `{"jobs": [{"id": 2, "name": "other", "conclusion": "failure"}, {"id": 3, "name": "unit", "conclusion": "failure"}]}`},
		exchange{request: repo + "/actions/jobs/3/logs", answer: "why"},
		exchange{request: repo + "/actions/runs?head_sha=abc", status: http.StatusNotFound})
	checks, err := forge.Checks(t.Context(), draft, "abc")
	if err != nil || len(checks) != 2 || checks[0].State != ledger.CheckPassed || checks[1].State != ledger.CheckFailed || !strings.HasPrefix(checks[1].Link, "http://") {
		t.Fatalf("got %+v, %v", checks, err)
	}
	for _, want := range []string{"why", ""} {
		if log, err := forge.Log(t.Context(), checks[1]); err != nil || log != want {
			t.Errorf("got %q, %v", log, err)
		}
	}
}
