// Package test drives the built binary against real git, in a private home.
package test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/mod/semver"
)

var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "hermes-git-test-"); err != nil {
		panic(err)
	}
	status := m.Run()
	// A hook hides its failures and a worker has no stderr, so races are reported in files.
	races, _ := filepath.Glob(filepath.Join(binDir, "race.*"))
	for _, file := range races {
		report, _ := os.ReadFile(file)
		fmt.Printf("%s", report)
		status = 1
	}
	_ = os.RemoveAll(binDir)
	os.Exit(status)
}

var build = sync.OnceValue(func() error {
	// Looking at the sources makes `go test` run again when one of them changes.
	for _, dir := range []string{"../cmd", "../filters", "../porcelain", "../protect"} {
		if err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { _, err := os.Stat(path); return err }); err != nil {
			return err
		}
	}
	command := exec.Command("go", "build", "-o", binDir, "../cmd/hermes-git")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if hasRaceDetector() {
		command.Args, command.Env = slices.Insert(command.Args, 2, "-race"), os.Environ()
	}
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

// hasRaceDetector reports whether the tests were built with -race. The binary then is too.
func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// failer is what testing, rapid and testscript have in common.
type failer interface {
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// world is a private home, and the directory of worktree that commands run in.
type world struct {
	t    failer
	root string
	dir  string
	env  []string
	// awaitsWorkers has run wait for what a command leaves running, too.
	awaitsWorkers bool
	// running counts the commands of which some process is still alive.
	running *sync.WaitGroup
}

const pullRequestRequired = "error: changes to main must be made through a pull request"

// These two reach every world, so that the same tests can run on SHA-256 and on reftable.
const (
	hashVariable      = "GIT_DEFAULT_HASH"
	refFormatVariable = "GIT_DEFAULT_REF_FORMAT"
)

// gitIsAtLeast takes a version such as "2.54".
func gitIsAtLeast(version string) bool {
	out, _ := exec.Command("git", "version").Output()
	var major, minor int
	_, _ = fmt.Sscanf(string(out), "git version %d.%d", &major, &minor)
	return semver.Compare(fmt.Sprintf("v%d.%d", major, minor), "v"+version) >= 0
}

// skipIfShort is for the tests that take more than a few seconds.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func newWorld(t failer, root string) *world {
	must(t, build())
	root, err := filepath.EvalSymlinks(root)
	must(t, err)
	w := &world{t: t, root: root, dir: filepath.Join(root, "home"), running: &sync.WaitGroup{}}
	w.env = []string{
		"HOME=" + w.dir, "TMPDIR=" + root, "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8", "USER=user",
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(binDir, "race"),
		"PATH=" + strings.Join([]string{filepath.Join(root, "bin"), binDir, os.Getenv("PATH")}, ":"),
	}
	for _, name := range []string{hashVariable, refFormatVariable} {
		if value := os.Getenv(name); value != "" {
			w.env = append(w.env, name+"="+value)
		}
	}
	w.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	must(t, os.MkdirAll(w.project(""), 0o755))
	return w
}

// newTestWorld keeps the world's folder until its last process has ended. A worker outlives its hook, and git's maintenance its git.
func newTestWorld(t *testing.T) *world {
	w := newWorld(t, t.TempDir())
	t.Cleanup(w.running.Wait)
	return w
}

func (w *world) project(name string) string {
	return filepath.Join(w.root, "home/.hermes/projects", name)
}

// at returns the same world, seen from another directory and with more variables.
func (w *world) at(dir string, env ...string) *world {
	return &world{w.t, w.root, dir, slices.Concat(w.env, env), w.awaitsWorkers, w.running}
}

func numberedLines(n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "line %d\n", i)
	}
	return text.String()
}

// newRepo makes a worktree on main that is level with a bare remote.
func (w *world) newRepo(dir string) *world {
	remote := filepath.Join(w.root, filepath.Base(dir)+".git")
	w.git("init", "-q", "--bare", remote)
	w.git("init", "-q", dir)
	r := w.at(dir)
	r.git("remote", "add", "origin", remote)
	r.write("app.py", numberedLines(40))
	r.write("lib.py", "lib\n")
	r.git("add", "-A")
	r.git("commit", "-qm", "first")
	r.git("push", "-qu", "origin", "main")
	return r
}

func (w *world) remote() *world { return w.at(filepath.Join(w.root, filepath.Base(w.dir)+".git")) }

func (w *world) cloneOf(remote *world, dir string) *world {
	w.git("clone", "-q", remote.dir, dir)
	return w.at(dir)
}

func (w *world) teammatePushes(name, content string) {
	dir, err := os.MkdirTemp(w.root, "teammate")
	must(w.t, err)
	other := w.cloneOf(w.remote(), dir)
	other.write(name, content)
	other.git("add", "-f", name)
	other.git("commit", "-qm", "from a teammate")
	other.git("push", "-q")
}

func (w *world) protect(before string) {
	w.remote().script("hooks/pre-receive", "grep -q ' refs/heads/main$' || exit 0\necho >>refusals\n"+before+"\necho '"+pullRequestRequired+"' >&2\nexit 1")
}

type result struct {
	status         int
	stdout, stderr string
}

func (w *world) command(name string, args ...string) *exec.Cmd {
	if name == "hermes-git" {
		name = filepath.Join(binDir, name)
	}
	command := exec.Command(name, args...)
	command.Dir, command.Env, command.SysProcAttr = w.dir, w.env, &syscall.SysProcAttr{Setsid: true}
	return command
}

func (w *world) run(stdin, name string, args ...string) result {
	r, workersGone := w.runAhead(stdin, name, args...)
	if w.awaitsWorkers {
		<-workersGone
	}
	return r
}

// runAhead runs a command, and returns a channel that is closed once all that it has started has ended.
func (w *world) runAhead(stdin, name string, args ...string) (_ result, workersGone <-chan struct{}) {
	command := w.command(name, args...)
	gone, started := w.follow(command)
	defer started()
	return w.complete(command, stdin), gone
}

// follow has each of a command's processes inherit one end of a pipe, under a number that is too high for any to use.
// The caller gives up its own copy of that end by calling started.
func (w *world) follow(command *exec.Cmd) (_ <-chan struct{}, started func()) {
	reader, writer, err := os.Pipe()
	must(w.t, err)
	gone := make(chan struct{})
	w.running.Go(func() {
		_, _ = io.Copy(io.Discard, reader)
		reader.Close()
		close(gone)
	})
	command.ExtraFiles = append(make([]*os.File, 60), writer)
	return gone, func() { writer.Close() }
}

func (w *world) complete(command *exec.Cmd, stdin string) result {
	var stdout, stderr bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(w.t, err)
	}
	return result{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// workInBackground leaves the network to workers. A test still looks at the outcome only when they are done.
func workInBackground(w *world) {
	w.env, w.awaitsWorkers = append(w.env, "GIT_HOOK_BACKGROUND=on"), true
}

// expect runs hermes-git, and insists on an exit status.
func (w *world) expect(status int, args ...string) result {
	r := w.run("", "hermes-git", args...)
	if r.status != status {
		w.t.Fatalf("hermes-git %q exited %d, want %d\n%s%s", args, r.status, status, r.stdout, r.stderr)
	}
	return r
}

func (w *world) git(args ...string) string {
	r := w.run("", "git", args...)
	if r.status != 0 {
		w.t.Fatalf("git %q: %s", args, r.stderr)
	}
	return strings.TrimSuffix(r.stdout, "\n")
}

// paths runs a git command that prints NUL-separated names, and sorts them.
func (w *world) paths(args ...string) []string {
	paths := strings.FieldsFunc(w.git(args...), func(r rune) bool { return r == 0 })
	slices.Sort(paths)
	return paths
}

func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.dir, name)
}

func (w *world) write(name, content string) {
	must(w.t, os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	must(w.t, os.WriteFile(w.path(name), []byte(content), 0o644))
}

func (w *world) read(name string) string {
	content, err := os.ReadFile(w.path(name))
	must(w.t, err)
	return string(content)
}

// edit replaces one whole line.
func (w *world) edit(name, from, to string) {
	content := "\n" + w.read(name)
	for _, end := range []string{"\n", "\r\n"} {
		if strings.Contains(content, "\n"+from+end) {
			w.write(name, strings.Replace(content, "\n"+from+end, "\n"+to+end, 1)[1:])
			return
		}
	}
	w.t.Fatalf("%s has no line %q", name, from)
}

// script writes through a child, so that no parallel test's fork holds the file open when it is run.
func (w *world) script(name, body string) {
	must(w.t, os.MkdirAll(filepath.Dir(w.path(name)), 0o755))
	if r := w.run("#!/bin/sh\n"+body+"\n", "sh", "-c", `cat >"$1" && chmod +x "$1"`, "sh", w.path(name)); r.status != 0 {
		w.t.Fatalf("%s", r.stderr)
	}
}

// wrapGit puts a script in front of git for hermes-git alone. It reaches the real one as "$git".
func (w *world) wrapGit(body string) {
	git, err := exec.LookPath("git")
	must(w.t, err)
	w.script(filepath.Join(w.root, "bin/git"), "git='"+git+"'\n"+
		`[ "$2" = core.fsmonitor= ] || exec "$git" "$@"`+"\n"+body+"\n"+`exec "$git" "$@"`)
}

// everReceived reports whether text is in any object of a repository, reachable or not.
func (w *world) everReceived(text string) bool {
	return strings.Contains(w.git("cat-file", "--batch", "--batch-all-objects"), text)
}

// madeUpToken has the shape of a GitHub token, and has never been one.
func madeUpToken() string {
	return "gh" + "p_" + strings.Repeat("Zk3Tq9", 2) + "Vb7Lm2Xw8Rc4" + "Hn6Jd1Ys5Fg0"
}

func newShop(t *testing.T) *world {
	w := newTestWorld(t)
	return w.newRepo(w.project("shop"))
}
