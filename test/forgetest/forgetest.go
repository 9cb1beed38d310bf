// Package forgetest stands in for GitHub Enterprise and for GitLab, on loopback. Each serves the one repository team/shop.
//
// If FORGE_EXCHANGES names a folder, every request and answer is written there, for scripts/forgecheck.
package forgetest

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// State is all that a forge knows.
type State struct {
	// Pulls are numbered from 1. Checks are by commit.
	Pulls    []*Pull
	Checks   map[string][]Check
	Comments []Comment
	// Writers have write access, and Asked were asked for a review.
	Writers, Asked []string
	// Methods are those of squash, merge and rebase that are allowed.
	Methods  []string
	HasQueue bool
	// HidesCheckRuns is what GitHub does to a fine-grained token.
	HidesCheckRuns bool
	// Refusal, if set, is the status of every answer, with Header.
	Refusal int
	Header  http.Header
	// Tip returns a branch's commit, and Merge merges it by a method.
	Tip   func(branch string) string
	Merge func(branch, method string)

	// Requests counts those to the API, and Unchanged those that were answered with 304.
	Requests, Unchanged int
}

// Pull is a pull request.
type Pull struct {
	// Title has any prefix that makes a draft.
	Title, Body, Branch, Base     string
	Draft, Queued, Merged, Closed bool
	// Method is how it was merged, and Head its last commit.
	Method, Head string
}

// Check has the State "pending", "success" or "failure".
type Check struct{ Name, State, Log string }

// Comment is on the first pull request.
type Comment struct {
	Author, Path, Body     string
	Line                   int
	Resolved, WantsChanges bool
}

// Server is a running stand-in.
type Server struct {
	// Page is the repository's web address, and Variable the one that must hold Token.
	Page, Variable, Token string

	t         T
	kind, url string
	routes    *http.ServeMux
	// logs is the other server, to which GitHub sends a log's reader.
	logs string

	mu    sync.Mutex
	state State
	// jobs and users have their index plus one as their id.
	jobs  []Check
	users []string
}

type object = map[string]any

// T is as much of a test as a stand-in needs.
type T interface {
	Cleanup(func())
	Error(args ...any)
}

// Start takes "github" or "gitlab".
func Start(t T, kind string) *Server {
	s := &Server{t: t, kind: kind, Token: rand.Text(), routes: http.NewServeMux()}
	s.state = State{
		Checks: map[string][]Check{}, Methods: []string{"squash", "merge", "rebase"},
		Tip: func(string) string { return strings.Repeat("a", 40) }, Merge: func(string, string) {},
	}
	api, logs := httptest.NewServer(http.HandlerFunc(s.serve)), httptest.NewServer(http.HandlerFunc(s.serveLog))
	t.Cleanup(api.Close)
	t.Cleanup(logs.Close)
	s.url, s.logs, s.Page = api.URL, logs.URL, api.URL+"/team/shop"
	if kind == "github" {
		s.Variable = "GH_ENTERPRISE_TOKEN"
		s.routeGitHub()
	} else {
		s.Variable = "GITLAB_TOKEN"
		s.routeGitLab()
	}
	return s
}

// Do reads or changes the state between two requests.
func (s *Server) Do(use func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use(&s.state)
}

// Pull returns a copy of a pull request, which is zero if there is none.
func (s *Server) Pull(number int) (pull Pull) {
	s.Do(func(state *State) {
		if number <= len(state.Pulls) {
			pull = *state.Pulls[number-1]
		}
	})
	return pull
}

// call is a request, with its body.
type call struct {
	*http.Request
	body object
}

func (c call) number(name string) int {
	number, _ := strconv.Atoi(c.PathValue(name))
	return number
}

// set copies a text from the body, if that has it.
func (c call) set(field *string, name string) {
	if text, ok := c.body[name].(string); ok {
		*field = text
	}
}

// route's handler returns JSON, or a string: the text of a 200, or the target of a 302.
func (s *Server) route(pattern string, handle func(call) (status int, answer any)) {
	s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		c := call{Request: r}
		_ = json.Unmarshal(sent, &c.body)
		status, answer := handle(c)
		s.record(c, status, answer)
		if text, ok := answer.(string); ok && status == http.StatusFound {
			http.Redirect(w, r, text, status)
			return
		} else if ok {
			fmt.Fprint(w, text)
			return
		}
		data, _ := json.Marshal(answer)
		w.Header().Set("ETag", fmt.Sprintf(`W/"%x"`, crc32.ChecksumIEEE(data)))
		if r.Header.Get("If-None-Match") == w.Header().Get("ETag") {
			s.state.Unchanged++
			status, data = http.StatusNotModified, nil
		}
		w.WriteHeader(status)
		_, _ = w.Write(data)
	})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Requests++
	switch _, pattern := s.routes.Handler(r); {
	case r.Header.Get("Authorization") != "Bearer "+s.Token:
		http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
	case s.state.Refusal != 0:
		maps.Copy(w.Header(), s.state.Header)
		http.Error(w, `{"message": "nothing doing for `+s.Token+`"}`, s.state.Refusal)
	case pattern == "":
		s.t.Error("the stand-in for", s.kind, "has no", r.Method, r.URL)
		http.NotFound(w, r)
	default:
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) serveLog(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.t.Error("the store of logs was sent a token")
	}
	id, _ := strconv.Atoi(r.URL.Query().Get("job"))
	s.Do(func(*State) { fmt.Fprint(w, s.jobs[id-1].Log) })
}

func (s *Server) record(c call, status int, answer any) {
	dir := os.Getenv("FORGE_EXCHANGES")
	if dir == "" {
		return
	}
	data, err := json.Marshal(object{"forge": s.kind, "method": c.Method, "url": c.RequestURI, "body": c.body, "status": status, "answer": answer})
	if err = cmp.Or(err, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256(data))), data, 0o600)); err != nil {
		s.t.Error(err)
	}
}

func refusal(status int, message string) (int, any) { return status, object{"message": message} }

func idOf[T comparable](all *[]T, one T) int {
	if !slices.Contains(*all, one) {
		*all = append(*all, one)
	}
	return slices.Index(*all, one) + 1
}

func (p *Pull) isOpen() bool { return !p.Merged && !p.Closed }

func (s *Server) pull(number int) *Pull {
	pull := s.state.Pulls[number-1]
	if pull.isOpen() {
		pull.Head = cmp.Or(s.state.Tip(pull.Branch), pull.Head)
	}
	return pull
}

func (s *Server) openOf(branch string, show func(number int) object) []object {
	found := []object{}
	for i, pull := range s.state.Pulls {
		if pull.Branch == branch && pull.isOpen() {
			found = append(found, show(i+1))
		}
	}
	return found
}

// merge returns the status with which both forges answer.
func (s *Server) merge(pull *Pull, head any, method string) int {
	switch {
	case pull.Draft, !pull.isOpen(), s.state.HasQueue, !slices.Contains(s.state.Methods, method):
		return http.StatusMethodNotAllowed
	case head != pull.Head:
		return http.StatusConflict
	}
	s.state.Merge(pull.Branch, method)
	pull.Merged, pull.Method = true, method
	return http.StatusOK
}
