package test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/test/forgetest"
)

func freeAddress(t failer) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// startProcess ends the process with the test.
func (w *world) startProcess(t *testing.T, command *exec.Cmd) *exec.Cmd {
	_, started := w.follow(command)
	defer started()
	must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	return command
}

// request goes straight to loopback, whatever proxy is set. Its status is 0 if nothing answers.
func request(method, address, body string, header http.Header) (int, string) {
	req, err := http.NewRequest(method, address, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	for name, values := range header {
		req.Header[name] = values
	}
	req.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(answer)
}

// startGitea returns the address of a server on loopback, with the credentials of its one user, dev.
func startGitea(t *testing.T, w *world) url.URL {
	binary, err := exec.LookPath("gitea")
	if err != nil {
		t.Skip(err)
	}
	me, err := user.Current()
	must(t, err)
	dir, password := filepath.Join(w.root, "gitea"), rand.Text()
	server := url.URL{Scheme: "http", Host: freeAddress(t), User: url.UserPassword("dev", password)}
	home := w.at(dir, "HOME="+dir, "USER="+me.Username)
	home.write("app.ini", fmt.Sprintf(`WORK_PATH = %s
RUN_USER = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = %t
[database]
DB_TYPE = sqlite3
PATH = %[1]s/forge.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[4]s
ROOT_URL = http://%[5]s/
DISABLE_SSH = true
OFFLINE_MODE = true
[cron.update_checker]
ENABLED = false
`, dir, me.Username, os.Geteuid() == 0, server.Port(), server.Host))
	config := []string{"--config", home.path("app.ini")}
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username=dev", "--email=dev@example.com", "--must-change-password=false", "--password", password},
	} {
		if r := home.run("", binary, slices.Concat(config, args)...); r.status != 0 {
			t.Fatalf("gitea %s: %s%s", args[0], r.stdout, r.stderr)
		}
	}
	home.startProcess(t, home.command(binary, append(config, "web")...))
	eventually(t, "Gitea answers", func() bool {
		status, _ := request(http.MethodGet, server.String()+"/api/v1/version", "", nil)
		return status == http.StatusOK
	})
	return server
}

// giteaAPI returns a function that insists on a success.
func giteaAPI(t *testing.T, server url.URL) func(method, path, body string) string {
	return func(method, path, body string) string {
		status, answer := request(method, server.String()+"/api/v1/"+path, body, nil)
		if status/100 != 2 {
			t.Fatalf("%s %s: %d %s", method, path, status, answer)
		}
		return answer
	}
}

func TestGitea(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	w := newTestWorld(t)
	server := startGitea(t, w)
	api := giteaAPI(t, server)
	published := func(branch, file string) {
		if got := api(http.MethodGet, "repos/dev/shop/raw/"+file+"?ref="+branch, ""); got != file+"\n" {
			t.Fatalf("%s on %s is %q", file, branch, got)
		}
	}
	api(http.MethodPost, "user/repos", `{"name": "shop", "auto_init": true, "default_branch": "main"}`)
	w.git("clone", "-q", server.String()+"/dev/shop.git", w.project("shop"))
	w = w.at(w.project("shop"), "GIT_HOOK_HOOK_BUDGET_S=300", "GIT_HOOK_PUSH_TIMEOUT_S=120")
	a := newAgent(w, "a")
	turn := func(file string) {
		a.begin()
		a.write(file, file+"\n")
		a.finish()
	}

	turn("pushed.txt")
	published("main", "pushed.txt")

	api(http.MethodPost, "repos/dev/shop/branch_protections", `{"rule_name": "main", "enable_push": false}`)
	tip := w.git("rev-parse", "HEAD")
	turn("proposed.txt")
	if held := w.held(); !slices.Equal(held, []string{"proposed.txt=protected"}) || w.git("rev-parse", "HEAD") != tip {
		t.Fatalf("the guard left %q held, at %s", held, w.git("log", "-1", "--oneline"))
	}
	if out := w.expect(0, "propose", "topic").stdout; !strings.Contains(out, "open a pull request at http://"+server.Host+"/dev/shop/") {
		t.Errorf("propose gave no link: %s", out)
	}
	published("topic", "proposed.txt")

	w.git("switch", "-q", "main")
	turn("flushed.txt")
	a.begin()
	if strings.Count(a.told, "rejects direct pushes to main") != 1 {
		t.Errorf("the model was told: %s", a.told)
	}
	a.finish()
	api(http.MethodDelete, "repos/dev/shop/branch_protections/main", "")
	w.expect(0, "flush")
	published("main", "flushed.txt")
}

// TestTwoTasksOnGitea lives through two tasks in the pr flow, with a main that takes no pushes.
func TestTwoTasksOnGitea(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	w := newTestWorld(t)
	server := startGitea(t, w)
	api := giteaAPI(t, server)
	api(http.MethodPost, "user/repos", `{"name": "shop", "private": true, "auto_init": true, "default_branch": "main"}`)
	api(http.MethodPost, "repos/dev/shop/branch_protections", `{"rule_name": "main", "enable_push": false}`)
	var token struct{ SHA1 string }
	must(t, json.Unmarshal([]byte(api(http.MethodPost, "users/dev/tokens", `{"name": "test", "scopes": ["write:repository"]}`)), &token))
	page := "http://" + server.Host + "/dev/shop"
	w.write(".git-credentials", server.String()+"\n")
	w.git("config", "--global", "credential.helper", "store")
	w.git("clone", "-q", page+".git", w.project("shop"))
	w = w.at(w.project("shop"), "GIT_HOOK_HOOK_BUDGET_S=300", "GIT_HOOK_PUSH_TIMEOUT_S=120", "GIT_HOOK_PULL_TIMEOUT_S=120", "GIT_HOOK_PULL_EVERY_S=0")
	w.expect(0, "config", "forge", "gitea")
	mustHave(t, w.run("", "hermes-git", "doctor").stdout, "main is protected", "hermes-git config flow pr")
	w.expect(0, "config", "flow", "pr")

	isDraft := func(number int, title string, files ...string) {
		var pull struct {
			Title string
			Draft bool
		}
		path := fmt.Sprint("repos/dev/shop/pulls/", number)
		must(t, json.Unmarshal([]byte(api(http.MethodGet, path, "")), &pull))
		changed := w.paths("diff", "--name-only", "-z", "origin/main...@{upstream}")
		if !pull.Draft || pull.Title != "WIP: "+title || !slices.Equal(changed, files) {
			t.Fatalf("pull request %d is %+v, with %q", number, pull, changed)
		}
		mustHave(t, w.expect(0, "status", "--check").stdout, fmt.Sprint(page, "/pulls/", number))
	}
	merge := func(number int, how string) {
		path := fmt.Sprint("repos/dev/shop/pulls/", number)
		api(http.MethodPatch, path, `{"title": "Ready"}`)
		eventually(t, "Gitea has checked the pull request", func() bool {
			status, _ := request(http.MethodPost, server.String()+"/api/v1/"+path+"/merge", how, nil)
			return status == http.StatusOK
		})
	}

	// The first task has the password that git's credential helper keeps, and a reviewer's commit.
	a := newAgent(w, "claude/a")
	a.task("Add a", "a.txt", "a\n")
	mustHave(t, a.shown, "agent/add-a", page+"/pulls/1")
	api(http.MethodPost, "repos/dev/shop/contents/review.txt", `{"branch": "agent/add-a", "content": "b2sK"}`)
	a.task("Test a", "a_test.txt", "a\n")
	isDraft(1, "Add a", "a.txt", "a_test.txt", "review.txt")
	merge(1, `{"Do": "squash", "delete_branch_after_merge": true}`)

	// The second has a token.
	w.expect(0, "config", "forge-url", page)
	a.world = w.at(w.dir, "GITEA_TOKEN="+token.SHA1)
	a.task("Add b", "b.txt", "b\n")
	isDraft(2, "Add b", "b.txt")
	merge(2, `{"Do": "merge"}`)
	w.expect(0, "sync-read")
	if branch, files := w.git("branch", "--show-current"), w.paths("ls-files", "-z"); branch != "main" || len(files) != 5 {
		t.Errorf("it ended on %q, with %q", branch, files)
	}
	if open := api(http.MethodGet, "repos/dev/shop/pulls?state=open", ""); strings.TrimSpace(open) != "[]" {
		t.Errorf("still open: %s", open)
	}
}

// onGitea is the far side of dev/shop, where the server's one admin acts for everyone.
type onGitea struct {
	t      *testing.T
	server url.URL
}

func (g onGitea) as(user, method, path string, body object) string {
	data, err := json.Marshal(body)
	must(g.t, err)
	return giteaAPI(g.t, g.server)(method, path+"?sudo="+user, string(data))
}

func (g onGitea) pull() (pull forgetest.Pull) {
	var shown struct {
		Title, Body   string
		Draft, Merged bool
	}
	must(g.t, json.Unmarshal([]byte(g.as("dev", http.MethodGet, "repos/dev/shop/pulls/1", nil)), &shown))
	return forgetest.Pull{Title: shown.Title, Body: shown.Body, Draft: shown.Draft, Merged: shown.Merged}
}

func (g onGitea) prependToBody(text string) {
	g.as("dev", http.MethodPatch, "repos/dev/shop/pulls/1", object{"body": text + g.pull().Body})
}

func (g onGitea) check(commit string, check forgetest.Check) {
	g.as("dev", http.MethodPost, "repos/dev/shop/statuses/"+commit, object{"context": check.Name, "state": check.State, "description": check.Log})
}

func (g onGitea) comment(comment forgetest.Comment) {
	onLine := object{"path": comment.Path, "new_position": comment.Line, "body": comment.Body}
	g.as(comment.Author, http.MethodPost, "repos/dev/shop/pulls/1/reviews", object{"event": "COMMENT", "comments": []object{onLine}})
}

func (g onGitea) addToMain(name, content string) {
	g.as("dev", http.MethodPost, "repos/dev/shop/contents/"+name, object{"branch": "main", "content": []byte(content)})
}

func TestATasksLifeOnGitea(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	w := newTestWorld(t)
	forge := onGitea{t, startGitea(t, w)}
	forge.as("dev", http.MethodPost, "user/repos", object{"name": "shop", "auto_init": true, "default_branch": "main"})
	for _, name := range []string{"reviewer", "stranger"} {
		forge.as("dev", http.MethodPost, "admin/users", object{"username": name, "email": name + "@example.com", "password": rand.Text(), "must_change_password": false})
	}
	forge.as("dev", http.MethodPut, "repos/dev/shop/collaborators/reviewer", object{"permission": "write"})
	var token struct{ SHA1 string }
	must(t, json.Unmarshal([]byte(forge.as("dev", http.MethodPost, "users/dev/tokens", object{"name": "test", "scopes": []string{"write:repository", "read:issue"}})), &token))
	w.git("clone", "-q", forge.server.String()+"/dev/shop.git", w.project("shop"))
	w = w.at(w.project("shop"), "GITEA_TOKEN="+token.SHA1, "GIT_HOOK_HOOK_BUDGET_S=300", "GIT_HOOK_PUSH_TIMEOUT_S=120", "GIT_HOOK_PULL_TIMEOUT_S=120", "GIT_HOOK_PULL_EVERY_S=0")
	w.awaitsWorkers = true
	w.expect(0, "config", "forge", "gitea")
	w.expect(0, "config", "forge-url", "http://"+forge.server.Host+"/dev/shop")
	liveThroughATask(t, w, forge)

	// Whoever was asked to review is heard, even after they have answered, and whatever their rights.
	a := newAgent(w, "claude/c")
	a.task("Add b", "b.txt", "b\n")
	forge.as("dev", http.MethodPost, "repos/dev/shop/pulls/2/requested_reviewers", object{"reviewers": []string{"stranger"}})
	forge.as("stranger", http.MethodPost, "repos/dev/shop/pulls/2/reviews", object{"event": "REQUEST_CHANGES", "body": "Not like that."})
	mustHave(t, w.expect(1, "task", "wait").stdout, "stranger requests changes", "> Not like that.")
	forge.as("stranger", http.MethodPost, "repos/dev/shop/pulls/2/reviews", object{"event": "APPROVED"})
	forge.check(w.git("rev-parse", "HEAD"), forgetest.Check{Name: "unit", State: "success"})
	mustLack(t, w.expect(0, "task", "wait").stdout, "Comments")
}
