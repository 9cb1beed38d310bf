package test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the stories in testdata. testdata/README.md lists their commands.
func TestScripts(t *testing.T) {
	t.Parallel()
	must(t, build())
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range scriptCommands {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated && !slices.Contains(negatable, name) {
				ts.Fatalf("%s cannot be negated", name)
			}
			s, _ := ts.Value(stateKey{}).(*scriptState)
			s.ts, s.negated, s.world = ts, negated, &world{t: ts, root: s.root, dir: ts.MkAbs("."), env: s.environ(ts), running: s.running}
			command(s, args)
		}
	}
	testscript.Run(t, testscript.Params{
		Files: scriptFiles(t), Cmds: commands, Condition: scriptCondition, RequireExplicitExec: true, WorkdirRoot: *scriptsFolder,
		Setup: func(env *testscript.Env) error {
			w := newWorld(t, env.WorkDir)
			env.Vars = slices.Concat(env.Vars, w.env, []string{"WORK=" + w.root, "TOKEN=" + madeUpToken(), "PROJECTS=" + w.project("")})
			env.Cd, env.Values[stateKey{}] = w.dir, &scriptState{world: w, base: w.env, agents: map[string]*agent{}}
			return nil
		},
	})
}

// quickScripts are all that -short runs, so that it stays quick however many scripts there are.
var quickScripts = []string{
	"agent_commits", "branches", "by_hand", "filters_names", "git_processes", "git_processes_of_a_turn_end", "guard", "hook_never_fails",
	"hosts", "install", "lines", "lines_mixed", "pr_flow", "propose", "pull", "queued", "replay", "safe_push", "scan", "secrets", "sessions",
	"settings", "timeline_destroyed", "turn", "turn_kinds_of_change", "turn_unfinished", "undo",
}

func scriptFiles(t *testing.T) (files []string) {
	if !testing.Short() {
		files, err := filepath.Glob("testdata/*.txtar")
		must(t, err)
		return files
	}
	for _, name := range quickScripts {
		files = append(files, "testdata/"+name+".txtar")
	}
	return files
}

func scriptCondition(condition string) (bool, error) {
	if version, ok := strings.CutPrefix(condition, "git:"); ok {
		return gitIsAtLeast(version), nil
	}
	switch condition {
	case "reftable":
		return os.Getenv(refFormatVariable) == "reftable", nil
	case "folding":
		return foldsNames(), nil
	case "mount":
		return canMount(), nil
	case "sha256":
		return os.Getenv(hashVariable) == "sha256", nil
	}
	return false, fmt.Errorf("there is no condition %q", condition)
}

// negatable are the commands that heed a leading "!".
var negatable = []string{"sh", "received", "anywhere"}

type stateKey struct{}

type scriptState struct {
	*world
	ts      *testscript.TestScript
	negated bool
	base    []string
	// set are the names that the script has given values with `set`.
	set    []string
	agents map[string]*agent
}

func (s *scriptState) environ(ts *testscript.TestScript) []string {
	env := slices.Clone(s.base)
	for _, name := range s.set {
		env = append(env, name+"="+ts.Getenv(name))
	}
	return env
}

// text lets a script write a file's content on one line.
func text(arg string) string {
	return strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\0`, "\x00", `\xff`, "\xff").Replace(arg)
}

func (s *scriptState) check(what string, got, want []string) {
	want = slices.Clone(want)
	for i := range want {
		want[i] = text(want[i])
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		s.ts.Fatalf("%s: got %q, want %q", what, got, want)
	}
}

func (s *scriptState) print(r result) {
	fmt.Fprint(s.ts.Stdout(), r.stdout)
	fmt.Fprint(s.ts.Stderr(), r.stderr)
}

func (s *scriptState) agent(name string) *agent {
	if s.agents[name] == nil {
		s.agents[name] = newAgent(s.world, name)
	}
	s.agents[name].world = s.world
	return s.agents[name]
}

// knownAgent refuses a name that has done nothing, and so cannot have heard anything.
func (s *scriptState) knownAgent(name string) *agent {
	if s.agents[name] == nil {
		s.ts.Fatalf("there is no agent %s", name)
	}
	return s.agents[name]
}

// anyFileHas searches a file, or all under a folder. The path must exist.
func (s *scriptState) anyFileHas(path, text string) (found bool) {
	must(s.ts, filepath.WalkDir(s.path(path), func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			found = found || strings.Contains(s.read(file), text)
		}
		return err
	}))
	return found
}

var scriptCommands = map[string]func(*scriptState, []string){
	"repo": func(s *scriptState, args []string) {
		dir := s.project(args[0])
		if filepath.IsAbs(args[0]) {
			dir = args[0]
		}
		s.ts.Setenv("REMOTE", s.newRepo(dir).remote().dir)
		must(s.ts, s.ts.Chdir(dir))
	},
	"set": func(s *scriptState, args []string) {
		for _, pair := range args {
			name, value, _ := strings.Cut(pair, "=")
			s.ts.Setenv(name, value)
			s.set = append(s.set, name)
		}
	},
	"unset": func(s *scriptState, args []string) {
		s.set = slices.DeleteFunc(s.set, func(name string) bool { return slices.Contains(args, name) })
	},
	"exits": func(s *scriptState, args []string) {
		status, err := strconv.Atoi(args[0])
		must(s.ts, err)
		s.print(s.expect(status, args[1:]...))
	},
	"send": func(s *scriptState, args []string) {
		r := s.run(strings.ReplaceAll(args[0], "@", s.dir), "hermes-git", args[1:]...)
		if s.print(r); r.status != 0 {
			s.ts.Fatalf("a hook exited %d", r.status)
		}
	},
	"sh": func(s *scriptState, args []string) {
		r := s.at(s.dir, "TOKEN="+madeUpToken(), "REMOTE="+s.ts.Getenv("REMOTE")).run("", "sh", "-ec", text(args[0]))
		// With these, grep or ls has missed a path, or the shell a command.
		couldNotRun := slices.Contains([]int{2, 126, 127}, r.status)
		if s.print(r); (r.status != 0) != s.negated || couldNotRun {
			s.ts.Fatalf("it exited %d", r.status)
		}
	},
	"smalldisk": mountSmallDisk,
	"terminal": func(s *scriptState, args []string) {
		fmt.Fprint(s.ts.Stdout(), s.onTerminal(text(args[0]), "sh", "-c", args[1]))
	},
	"git":      func(s *scriptState, args []string) { fmt.Fprintln(s.ts.Stdout(), s.git(args...)) },
	"server":   func(s *scriptState, args []string) { fmt.Fprintln(s.ts.Stdout(), s.server().git(args...)) },
	"put":      func(s *scriptState, args []string) { s.write(text(args[0]), text(args[1])) },
	"edit":     func(s *scriptState, args []string) { s.edit(args[0], args[1], text(args[2])) },
	"script":   func(s *scriptState, args []string) { s.script(args[0], text(args[1])) },
	"teammate": func(s *scriptState, args []string) { s.teammatePushes(args[0], text(args[1])) },
	"protect":  func(s *scriptState, args []string) { s.protect(strings.Join(args, "\n")) },
	"wrapgit":  func(s *scriptState, args []string) { s.wrapGit(text(args[0])) },
	"merge":    func(s *scriptState, args []string) { s.merge(args[0], args[1]) },
	"reviewer": func(s *scriptState, args []string) { s.reviewerPushes(args[0], args[1], text(args[2])) },
	"on": func(s *scriptState, args []string) {
		s.check("the branch", strings.Fields(s.git("branch", "--show-current")), args)
	},
	"proposed": func(s *scriptState, args []string) {
		s.check("the pull request's files", s.server().proposed(args[0]), args[1:])
	},
	"commit": func(s *scriptState, args []string) {
		s.write(args[0], text(args[1]))
		s.git("add", "-f", args[0])
		s.git("commit", "-qm", "by hand", args[0])
	},
	"capture": func(s *scriptState, args []string) {
		var fields map[string]any
		must(s.ts, json.Unmarshal([]byte(s.ts.ReadFile("stdout")), &fields))
		s.ts.Setenv(args[0], fmt.Sprint(fields[args[1]]))
	},
	"agent": agentCommand,
	"turn": func(s *scriptState, args []string) {
		s.agent(args[0]).begin()
		agentCommand(s, args)
		s.agent(args[0]).finish()
	},
	"told":  func(s *scriptState, args []string) { fmt.Fprint(s.ts.Stdout(), s.knownAgent(args[0]).told) },
	"shown": func(s *scriptState, args []string) { fmt.Fprint(s.ts.Stdout(), s.knownAgent(args[0]).shown) },
	"asked": func(s *scriptState, args []string) { fmt.Fprint(s.ts.Stdout(), s.knownAgent(args[0]).requests) },

	"published": func(s *scriptState, args []string) {
		s.check("the remote's last commit", s.server().paths("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "main"), args)
	},
	"received": func(s *scriptState, args []string) {
		if len(args) != 1 || strings.HasPrefix(args[0], "^") || strings.HasSuffix(args[0], "$") {
			s.ts.Fatalf(`received takes one plain text, and no pattern; \n is the end of a line`)
		}
		if s.server().everReceived(text(args[0])) == s.negated {
			s.ts.Fatalf("whether the remote has received %q: got %t", args[0], s.negated)
		}
	},
	"anywhere": func(s *scriptState, args []string) {
		found := slices.ContainsFunc(args[1:], func(path string) bool { return s.anyFileHas(path, text(args[0])) })
		if found == s.negated || len(args) < 2 {
			s.ts.Fatalf("whether %q is in any of %q: got %t", args[0], args[1:], found)
		}
	},
	"dirty": func(s *scriptState, args []string) {
		var paths []string
		for _, entry := range s.paths("--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--no-renames") {
			paths = append(paths, entry[3:])
		}
		s.check("dirty", slices.Sorted(slices.Values(paths)), args)
	},
	"staged": func(s *scriptState, args []string) {
		s.check("staged", s.paths("diff", "--cached", "--name-only", "--no-renames", "-z"), args)
	},
	"held": func(s *scriptState, args []string) { s.check("held", s.held(), args) },
	"history": func(s *scriptState, args []string) {
		if got := strings.Split(s.git("log", "--format=%s"), "\n"); !slices.Equal(got, args) {
			s.ts.Fatalf("history: got %q, want %q", got, args)
		}
	},
	"eventually": func(s *scriptState, args []string) {
		eventually(s.ts, args[0], func() bool {
			return s.at(s.dir, "REMOTE="+s.ts.Getenv("REMOTE")).run("", "sh", "-c", args[0]).status == 0
		})
	},
}

func (s *scriptState) server() *world { return s.at(s.ts.Getenv("REMOTE")) }

func agentCommand(s *scriptState, args []string) {
	a := s.agent(args[0])
	switch verb, args := args[1], args[2:]; verb {
	case "begin":
		a.begin()
	case "finish":
		a.finish()
	case "interrupt":
		a.interrupt()
	case "quit":
		a.send(a.quit, nil)
	case "says":
		a.asked, a.answer = text(args[0]), text(args[1])
	case "think":
	case "read":
		a.beginCall(a.dialect.read, object{a.pathArgument: a.path(args[0])})
	case "write":
		a.write(text(args[0]), text(args[1]))
	case "edit":
		a.edit(args[0], args[1], text(args[2]))
	case "shell":
		a.shell(args[0])
	case "spawn":
		a.beginCall(a.spawn, object{})
	case "start-edit":
		a.beginEdit(args[0])
	case "start-shell":
		a.beginCall(a.dialect.shell, object{"command": args[0]})
	case "end-call":
		a.endCall()
	default:
		s.ts.Fatalf("no agent can %s", verb)
	}
}

// held lists the held files as PATH=REASON.
func (w *world) held() []string {
	var status struct {
		Worktrees []struct {
			Held []struct{ Path, Reason string }
		}
	}
	must(w.t, json.Unmarshal([]byte(w.expect(0, "status", "--json").stdout), &status))
	var held []string
	for _, file := range status.Worktrees[0].Held {
		held = append(held, file.Path+"="+file.Reason)
	}
	slices.Sort(held)
	return held
}

// eventually waits for something that a detached process does. Its limit only ends a failing test.
func eventually(t failer, what string, holds func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("this never came true: %s", what)
		}
	}
}
