package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// world is a private home with one worktree, which is level with a bare remote on the same disk.
type world struct {
	bench
	home, top string
	// settings are added to the environment.
	settings []string
	// thinking is how long the model takes before a turn's first call.
	thinking time.Duration
}

func (b bench) newWorld(files int) *world {
	w := &world{bench: b, home: must(os.MkdirTemp(b.dir, "home-"))}
	w.top = filepath.Join(w.home, ".hermes/projects/shop")
	check(os.WriteFile(filepath.Join(w.home, ".gitconfig"),
		[]byte("[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"), 0o600))
	for n := range files {
		w.write(sourceFile(n), strings.Repeat(fmt.Sprintln("value =", n), 20))
	}
	time.Sleep(1100 * time.Millisecond) // git hashes files that are as new as the index again, on every status.
	remote := filepath.Join(w.home, "shop.git")
	w.git("init -q --bare "+remote, "init -q", "remote add origin "+remote, "add -A", "commit -qm sources", "gc -q", "push -qu origin main")
	return w
}

// slowDownRemote adds about what a connection to a hosted remote takes.
func (w *world) slowDownRemote() {
	w.run(nil, "git", "config", "remote.origin.uploadpack", "sleep 0.6; git-upload-pack")
	w.run(nil, "git", "config", "remote.origin.receivepack", "sleep 1.2; git-receive-pack")
	w.thinking = time.Second
}

func sourceFile(n int) string { return fmt.Sprintf("src/%d/%d/file%d.py", n/1000, n/25%40, n) }

func (w *world) write(name, content string) {
	file := filepath.Join(w.top, name)
	check(os.MkdirAll(filepath.Dir(file), 0o755))
	check(os.WriteFile(file, []byte(content), 0o644))
}

// cost is what a process took, with the children that it waited for.
type cost struct {
	time, cpu time.Duration
	megabytes float64
	output    string
}

func (w *world) run(stdin []byte, program string, args ...string) cost {
	var output bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = w.top, bytes.NewReader(stdin), &output, &output
	command.Env = append([]string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}, w.settings...)
	start := time.Now()
	if err := command.Run(); err != nil {
		panic(fmt.Sprintf("%s: %v\n%s", command, err, &output))
	}
	c := cost{time: time.Since(start), cpu: command.ProcessState.UserTime() + command.ProcessState.SystemTime(), output: output.String()}
	if usage, ok := command.ProcessState.SysUsage().(*syscall.Rusage); ok {
		c.megabytes = float64(usage.Maxrss) / 1024
		if runtime.GOOS == "darwin" {
			c.megabytes /= 1024
		}
	}
	return c
}

// git runs commands whose arguments have no spaces, and returns their total time.
func (w *world) git(commands ...string) (total time.Duration) {
	for _, command := range commands {
		total += w.run(nil, "git", strings.Fields(command)...).time
	}
	return total
}

func (w *world) generate(files int) {
	for n := range files {
		w.write(fmt.Sprintf("generated/%d/file%d.py", n/100, n), strings.Repeat(fmt.Sprintln("generated =", n), 20))
	}
}

// checkLastCommit stops the benchmark unless the remote's last commit has that many files.
func (w *world) checkLastCommit(files int) {
	published := w.run(nil, "git", "-C", filepath.Join(w.home, "shop.git"), "diff-tree", "-r", "--name-only", "--no-commit-id", "main").output
	w.insist(strings.Count(published, "\n") == files)
}

// checkPublished also wants nothing left over.
func (w *world) checkPublished(files int) {
	w.checkLastCommit(files)
	w.insist(w.run(nil, "git", "--no-optional-locks", "status", "--short").output == "")
}

func (w *world) insist(published bool) {
	if !published {
		panic("the turn was not published:\n" + w.run(nil, w.binary, "log", "-n5").output)
	}
}
