package test

import (
	"crypto/rand"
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
)

func freeAddress(t failer) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// startProcess ends the process with the test.
func startProcess(t *testing.T, command *exec.Cmd) *exec.Cmd {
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
		{"admin", "user", "create", "--username=dev", "--email=dev@example.com", "--must-change-password=false", "--password", password},
	} {
		if r := home.run("", binary, slices.Concat(config, args)...); r.status != 0 {
			t.Fatalf("gitea %s: %s%s", args[0], r.stdout, r.stderr)
		}
	}
	startProcess(t, home.command(binary, append(config, "web")...))
	eventually(t, "Gitea answers", func() bool {
		status, _ := request(http.MethodGet, server.String()+"/api/v1/version", "", nil)
		return status == http.StatusOK
	})
	return server
}

func TestGitea(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	w := newWorld(t, t.TempDir())
	server := startGitea(t, w)
	api := func(method, path, body string) string {
		status, answer := request(method, server.String()+"/api/v1/"+path, body, nil)
		if status/100 != 2 {
			t.Fatalf("%s %s: %d %s", method, path, status, answer)
		}
		return answer
	}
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
	if strings.Count(a.told, "rejects direct pushes to main") != 1 {
		t.Errorf("the model was told: %s", a.told)
	}
	api(http.MethodDelete, "repos/dev/shop/branch_protections/main", "")
	w.expect(0, "flush")
	published("main", "flushed.txt")
}
