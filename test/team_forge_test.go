package test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// pullServer is as much of Gitea as many pull requests need. It has no checks and no comments.
type pullServer struct {
	sync.Mutex
	pulls []pullRecord
}

type pullRecord struct {
	number                    int
	branch, base, title, body string
	closed                    bool
	// merged is the commit that was merged.
	merged string
}

// startPullServer makes it the forge of a worktree, and of the worlds that are made from w afterwards.
func startPullServer(w *world) (_ *pullServer, stop func()) {
	s := &pullServer{}
	server := httptest.NewServer(s)
	w.env = append(w.env, "GIT_HOOK_FORGE=gitea", "GIT_HOOK_FORGE_URL="+server.URL+"/team/shop", "GITEA_TOKEN="+rand.Text())
	return s, server.Close
}

func (p pullRecord) shown() object {
	state := "open"
	if p.closed {
		state = "closed"
	}
	return object{
		"number": p.number, "html_url": fmt.Sprint("https://forge.example/team/shop/pulls/", p.number), "title": p.title, "body": p.body,
		"state": state, "merged": p.merged != "", "base": object{"ref": p.base},
		"head": object{"ref": p.branch, "sha": p.merged, "repo": object{"full_name": "team/shop"}},
	}
}

func (s *pullServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	var asked struct{ Title, Body, Head, Base string }
	_ = json.NewDecoder(r.Body).Decode(&asked)
	path := strings.TrimPrefix(r.URL.Path, "/api/v1/repos/team/shop/")
	number, _ := strconv.Atoi(strings.TrimPrefix(path, "pulls/"))
	var answer any = []object{}
	switch {
	case path == "pulls" && r.Method == http.MethodPost:
		s.pulls = append(s.pulls, pullRecord{number: len(s.pulls) + 1, branch: asked.Head, base: asked.Base, title: asked.Title, body: asked.Body})
		answer = s.pulls[len(s.pulls)-1].shown()
	case path == "pulls" && slices.Contains([]string{"", "1"}, r.URL.Query().Get("page")):
		open := []object{}
		for _, p := range s.pulls {
			if !p.closed {
				open = append(open, p.shown())
			}
		}
		answer = open
	case number > len(s.pulls):
		w.WriteHeader(http.StatusNotFound)
	case number > 0:
		p := &s.pulls[number-1]
		for field, value := range map[*string]string{&p.title: asked.Title, &p.body: asked.Body, &p.base: asked.Base} {
			if value != "" {
				*field = value
			}
		}
		answer = p.shown()
	case strings.HasSuffix(path, "/status"):
		answer = object{}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// latest is zero for a branch that has never had a request.
func (s *pullServer) latest(branch string) (latest pullRecord) {
	s.each(func(p *pullRecord) {
		if p.branch == branch {
			latest = *p
		}
	})
	return latest
}

func (s *pullServer) each(visit func(*pullRecord)) {
	s.Lock()
	defer s.Unlock()
	for i := range s.pulls {
		visit(&s.pulls[i])
	}
}
