package forge

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/test/forgetest"
)

// opened is a client whose stand-in has one draft.
type opened struct {
	porcelain.Forge
	server  *forgetest.Server
	request porcelain.PullRequest
	// connect stands for a later process.
	connect  func() (porcelain.Forge, error)
	stateDir string
}

func onEachStandIn(t *testing.T, test func(*testing.T, opened)) {
	for _, site := range []porcelain.ForgeSite{{Kind: porcelain.GitHub}, {Kind: porcelain.GitLab}} {
		t.Run(string(site.Kind), func(t *testing.T) {
			t.Parallel()
			f := opened{server: forgetest.Start(t, string(site.Kind)), stateDir: t.TempDir()}
			page, _ := url.Parse(f.server.Page)
			site.Root, site.Repo, site.Configured = url.URL{Scheme: "http", Host: page.Host}, "team/shop", true
			// The variable's token has expired, and the credential helper's is next.
			worktree := newWorktree(t, fmt.Sprintf("[credential]\nhelper = \"!echo username=me; echo password=%s; true\"", f.server.Token))
			f.connect = func() (porcelain.Forge, error) {
				return Connector{Environment{f.server.Variable + "=expired"}, f.stateDir}.Connect(t.Context(), site, worktree)
			}
			var err error
			f.Forge, err = f.connect()
			must(t, err)
			if hub, ok := f.Forge.(gitHub); ok {
				hub.writePause = 0
			}
			f.request, err = f.Open(t.Context(), porcelain.Proposal{Title: "Add a", Body: "Why.\n/merge\n", Branch: "agent/a", Base: "main"})
			must(t, err)
			test(t, f)
		})
	}
}

func TestFromDraftToMerge(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, f opened) {
		ctx := t.Context()
		is := func(state ledger.TaskState, title, base string) {
			t.Helper()
			got, err := f.Get(ctx, 1)
			if err != nil || got.State != state || got.Title != title || got.Base != base || got.Branch != "agent/a" || !strings.HasPrefix(got.Body, "Why.") {
				t.Fatalf("got %+v, %v", got, err)
			}
			f.request = got
		}
		if found, err := f.Find(ctx, "agent/a"); err != nil || found.Number != 1 || found.Base != "main" {
			t.Fatalf("found %+v, %v", found, err)
		}
		_, err := f.Edit(ctx, f.request, porcelain.RequestEdit{Title: "Add b", Body: "Why.\r\n/merge", Base: "develop"})
		must(t, err)
		is(ledger.Draft, "Add b", "develop")
		if _, err := f.Merge(ctx, f.request, f.request.Head, porcelain.Squash); err == nil {
			t.Fatal("a draft was merged")
		}
		_, err = f.Edit(ctx, f.request, porcelain.RequestEdit{Ready: true})
		must(t, err)
		is(ledger.InReview, "Add b", "develop")

		f.server.Do(func(s *forgetest.State) { s.Methods = []string{"merge"} })
		if methods, err := f.Methods(ctx, f.request); err != nil || !slices.Equal(methods, []porcelain.MergeMethod{porcelain.MergeCommit}) {
			t.Fatalf("got %q, %v", methods, err)
		}
		if _, err := f.Merge(ctx, f.request, "an earlier head", porcelain.MergeCommit); err == nil {
			t.Fatal("another head was merged")
		}
		if state, err := f.Merge(ctx, f.request, f.request.Head, porcelain.MergeCommit); err != nil || state != ledger.Merged {
			t.Fatalf("got %s, %v", state, err)
		}
		is(ledger.Merged, "Add b", "develop")
		if protects, err := f.Protects(ctx, "main"); err != nil || !protects {
			t.Errorf("protects %t, %v", protects, err)
		}
	})
}

func TestAQueueTakesTheMerge(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, f opened) {
		f.server.Do(func(s *forgetest.State) { s.HasQueue, s.Pulls[0].Draft = true, false })
		if _, err := f.Merge(t.Context(), f.request, "an earlier head", porcelain.Squash); err == nil {
			t.Fatal("another head was queued")
		}
		state, err := f.Merge(t.Context(), f.request, f.request.Head, porcelain.Squash)
		must(t, err)
		if got, err := f.Get(t.Context(), 1); err != nil || state != ledger.Queued || got.State != ledger.Queued {
			t.Errorf("got %s, then %s, %v", state, got.State, err)
		}
	})
}

func TestChecksAndTheirLogs(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, f opened) {
		read := func() (got []string) {
			checks, err := f.Checks(t.Context(), f.request, f.request.Head)
			must(t, err)
			for _, check := range checks {
				log, err := f.Log(t.Context(), check)
				must(t, err)
				got = append(got, fmt.Sprint(check.Name, " ", check.State, " ", log, check.Summary, " ", strings.HasSuffix(check.Link, "/ci/"+check.Name)))
			}
			return got
		}
		if got := read(); got != nil {
			t.Errorf("before any check: %q", got)
		}
		for _, hidden := range []bool{false, true} {
			f.server.Do(func(s *forgetest.State) {
				s.HidesCheckRuns = hidden
				s.Checks[string(f.request.Head)] = []forgetest.Check{
					{Name: "unit", State: "failure", Log: "used " + f.server.Token}, {Name: "lint", State: "success"}, {Name: "other/build", State: "pending", Log: "at it"},
				}
			})
			if got, want := read(), []string{"unit failed used [token] true", "lint passed  true", "other/build pending at it true"}; !slices.Equal(got, want) {
				t.Errorf("got %q", got)
			}
		}
		if checks, err := f.Checks(t.Context(), f.request, "b"); err != nil || checks != nil {
			t.Errorf("a newer commit has %+v, %v", checks, err)
		}
	})
}

func TestGiteasOwnerIsTrustedThoughTheForgeWillNotSay(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, f opened) {
		f.server.Do(func(s *forgetest.State) { s.Comments = []forgetest.Comment{{Author: "team", Path: "a", Line: 3}} })
		comments, err := f.Comments(t.Context(), f.request)
		must(t, err)
		if _, isGitea := f.Forge.(gitea); len(comments) != 1 || comments[0].Trusted != isGitea {
			t.Errorf("got %+v", comments)
		}
	})
}

func TestWhoseCommentsAreTrusted(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, f opened) {
		f.server.Do(func(s *forgetest.State) {
			s.Writers, s.Asked = []string{"writer"}, []string{"asked"}
			s.Comments = []forgetest.Comment{{Author: "writer", WantsChanges: true}, {Author: "writer", Path: "a", Resolved: true}}
			for _, author := range []string{"writer", "asked", "dev", "stranger"} {
				s.Comments = append(s.Comments, forgetest.Comment{Author: author, Path: "a", Line: 3, Body: "private words"})
			}
		})
		request, err := f.Get(t.Context(), 1)
		must(t, err)
		comments, err := f.Comments(t.Context(), request)
		must(t, err)
		var got []string
		for _, c := range comments {
			got = append(got, fmt.Sprintf("%s %t %t %s:%d", c.Author, c.Trusted, c.WantsChanges, c.Path, c.Line))
		}
		if want := []string{"writer true true :0", "writer true false a:3", "asked true false a:3", "dev true false a:3", "stranger false false a:3"}; !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
		kept, _ := filepath.Glob(f.stateDir + "/forges/*/answers/*")
		for _, file := range kept {
			if data, _ := os.ReadFile(file); json.Valid(data) || strings.Contains(string(data), "private words") {
				t.Errorf("%s is in the clear", file)
			}
		}
	})
}

func TestALaterProcessAsksConditionally(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, f opened) {
		for i, title := range []string{"Add a", "Add a", "Add b"} {
			f.server.Do(func(s *forgetest.State) { s.Pulls[0].Title = title })
			later, err := f.connect()
			must(t, err)
			if got, err := later.Get(t.Context(), 1); err != nil || got.Title != title {
				t.Fatalf("call %d got %+v, %v", i, got, err)
			}
		}
		f.server.Do(func(s *forgetest.State) {
			if s.Unchanged != 1 {
				t.Errorf("%d answers were 304", s.Unchanged)
			}
		})
	})
}

func TestALaterProcessObeysARateLimit(t *testing.T) {
	onEachStandIn(t, func(t *testing.T, f opened) {
		f.server.Do(func(s *forgetest.State) {
			s.Requests, s.Refusal, s.Header = 0, http.StatusTooManyRequests, http.Header{"Retry-After": {"3600"}}
		})
		_, first := f.Get(t.Context(), 1)
		_, second := f.Find(t.Context(), "a")
		_, third := f.connect()
		for _, err := range []error{first, second, third} {
			if !errors.Is(err, porcelain.ErrForgeUnavailable) {
				t.Errorf("got %v", err)
			}
		}
		f.server.Do(func(s *forgetest.State) {
			if s.Requests != 1 {
				t.Errorf("it was asked %d times", s.Requests)
			}
		})
	})
}
