package forge

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestWhenToAskAgain(t *testing.T) {
	now := time.Unix(1000, 0)
	for name, test := range map[string]struct {
		status  int
		header  http.Header
		message string
		want    int64
	}{
		"seconds":             {403, http.Header{"Retry-After": {"30"}}, "", 1030},
		"a date":              {503, http.Header{"Retry-After": {"Thu, 01 Jan 1970 01:00:00 GMT"}}, "", 3600},
		"GitHub's quota":      {403, http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {"2000"}}, "", 2000},
		"GitLab's quota":      {429, http.Header{"Ratelimit-Reset": {"2000"}}, "", 2000},
		"a secondary limit":   {403, http.Header{"X-Ratelimit-Remaining": {"7"}, "X-Ratelimit-Reset": {"2000"}}, "a secondary rate limit", 1060},
		"no word of how long": {429, nil, "", 1060},
		"a lack of rights":    {403, http.Header{"X-Ratelimit-Remaining": {"7"}, "X-Ratelimit-Reset": {"2000"}}, "", time.Time{}.Unix()},
	} {
		response := &http.Response{StatusCode: test.status, Header: test.header, Request: httptest.NewRequest(http.MethodGet, "/", nil)}
		if got := newRefusal(response, test.message, now).retryAt.Unix(); got != test.want {
			t.Errorf("%s: got %d", name, got)
		}
	}
}

func TestTail(t *testing.T) {
	noise := strings.Repeat("noise\n", 20_000)
	for log, want := range map[string]string{
		"short":                                "short",
		noise + "a secret's end\nwhy\nthe end": "why\nthe end",
		noise + "why\n##[error]\n" + noise:     "noise\nwhy\n##[error]\n",
		strings.Repeat("x", 200_000):           "",
	} {
		if got, err := tail(strings.NewReader(log), 20); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestATitleKeepsItsDraft(t *testing.T) {
	draft, ready := porcelain.PullRequest{Title: "Old", State: ledger.Draft}, porcelain.PullRequest{Title: "Old", State: ledger.InReview}
	for _, test := range []struct {
		request porcelain.PullRequest
		edit    porcelain.RequestEdit
		want    string
	}{
		{draft, porcelain.RequestEdit{Body: "b"}, ""},
		{draft, porcelain.RequestEdit{Title: "New"}, "WIP: New"},
		{draft, porcelain.RequestEdit{Ready: true}, "Old"},
		{draft, porcelain.RequestEdit{Title: "wip: [WIP] New", Ready: true}, "New"},
		{ready, porcelain.RequestEdit{Title: "New"}, "New"},
	} {
		if got := giteaDrafts.edited(test.request, test.edit); got != test.want {
			t.Errorf("%+v: got %q", test.edit, got)
		}
	}
}

func TestWithoutQuickActions(t *testing.T) {
	for _, test := range []struct{ text, stored, want string }{
		{"/merge\n  /Assign @a\r\n\r/close\n", "", "\\/merge\n  \\/Assign @a\r\n\r\\/close\n"},
		{"/usr/bin/env\n/* a */ /merge\n/\n", "", "/usr/bin/env\n/* a */ /merge\n/\n"},
		{"```\n/api\n```\nnew\n/merge", "```\n/api\n```\nold", "```\n/api\n```\nnew\n\\/merge"},
		{"- a\n- b\n\n/api", "- a\r\n\r\n/api", "- a\n- b\n\n/api"},
		{"a\n/merge\n```", "```\n/merge\n```", "a\n\\/merge\n```"},
	} {
		if got := withoutQuickActions(test.text, test.stored); got != test.want {
			t.Errorf("%q: got %q", test.text, got)
		}
	}
}

func TestWhatStandsOnGitea(t *testing.T) {
	ids := func(comments []porcelain.ForgeComment) (all []string) {
		for _, comment := range comments {
			all = append(all, comment.ID)
		}
		return all
	}
	a, b, c := user{"a"}, user{"b"}, user{"c"}
	verdicts := ids(standingRequestsForChanges([]giteaReview{
		{ID: 4, State: "APPROVED", User: a}, {ID: 1, State: "REQUEST_CHANGES", User: a},
		{ID: 2, State: "REQUEST_CHANGES", User: b}, {ID: 3, State: "COMMENT", User: b},
		{ID: 5, State: "REQUEST_CHANGES", User: c, Dismissed: true},
	}))
	comments := ids(unresolvedConversations([]giteaComment{{ID: 3, Path: "x", Line: 1}, {ID: 1, Path: "x", Line: 1, Resolver: &a}, {ID: 2, Path: "x", Line: 2}}))
	if !slices.Equal(verdicts, []string{"review-2"}) || !slices.Equal(comments, []string{"2"}) {
		t.Errorf("got %q and %q", verdicts, comments)
	}
}

func TestGitsTrustAndProxyApply(t *testing.T) {
	answer := func(text string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) })
	}
	secure, plain, proxy := httptest.NewTLSServer(answer(`{}`)), httptest.NewServer(answer(`{}`)), httptest.NewServer(answer(`{"protected": true}`))
	for _, server := range []*httptest.Server{secure, plain, proxy} {
		t.Cleanup(server.Close)
	}
	authority := filepath.Join(t.TempDir(), "authority.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600))
	viaProxy := "[http]\nproxy = " + proxy.Listener.Addr().String()
	for name, test := range map[string]struct {
		server           *httptest.Server
		config, variable string
		reached, proxied bool
	}{
		"an unknown authority": {secure, "[http]\nsslVerify = false", "", false, false},
		"one for the address":  {secure, fmt.Sprintf("[http %q]\nsslCAInfo = %s", secure.URL, authority), "", true, false},
		"one for another":      {secure, fmt.Sprintf("[http %q]\nsslCAInfo = %s", plain.URL, authority), "", false, false},
		"a folder of them":     {secure, "", "GIT_SSL_CAPATH=" + filepath.Dir(authority), true, false},
		"a proxy":              {plain, viaProxy, "", true, true},
		"no_proxy":             {plain, viaProxy, "no_proxy=example.com, 127.0.0.0/8", true, false},
	} {
		root, _ := url.Parse(test.server.URL)
		site := porcelain.ForgeSite{Kind: porcelain.Gitea, Root: *root, Repo: "team/shop", Configured: true}
		forge, err := Connector{Environment{"GITEA_TOKEN=" + madeUpToken, test.variable}, t.TempDir()}.Connect(t.Context(), site, newWorktree(t, test.config))
		must(t, err)
		if proxied, err := forge.Protects(t.Context(), "main"); (err == nil) != test.reached || proxied != test.proxied {
			t.Errorf("%s: proxied %t, %v", name, proxied, err)
		}
	}
}
