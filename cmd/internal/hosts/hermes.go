package hosts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
)

func init() {
	register(Host{
		Name: "hermes", Decode: decodeHermes, Reply: replyToHermes, Target: hermesTarget,
		Next: "Restart Hermes: it reads its hooks at start-up.",
	})
}

var hermesTools = []tool{
	{name: "read_file", kind: porcelain.ReadTool, doing: "reading", path: "path"},
	{name: "search_files", kind: porcelain.ReadTool, doing: "searching", path: "path"},
	{name: "write_file", kind: porcelain.FileTool, doing: "editing", path: "path"},
	{name: "patch", kind: porcelain.FileTool, doing: "editing", path: "path", patch: "patch"},
	{name: "terminal", kind: porcelain.ShellTool, doing: "running", command: "command", dir: "workdir"},
	{name: "execute_code", kind: porcelain.ShellTool, doing: "running code", code: "code"},
	{name: "process", doing: "tending a background command"},
	{name: "skill_manage", kind: porcelain.ShellTool, doing: "editing a skill"},
	{name: "skill_view", kind: porcelain.ReadTool, doing: "reading a skill"},
	{name: "memory", doing: "updating its memory"},
	{name: "delegate_task", kind: porcelain.SpawnTool, doing: "delegating"},
}

// post_llm_call is missing on purpose: it also follows a turn that hit the step limit.
var hermesEvents = []struct {
	name string
	kind porcelain.EventKind
}{
	{"on_session_start", porcelain.SessionStart},
	{"pre_llm_call", porcelain.TurnStart},
	{"pre_tool_call", porcelain.BeforeTool},
	{"post_tool_call", porcelain.AfterTool},
	{"on_session_end", porcelain.TurnFinished},
	{"on_session_finalize", porcelain.SessionEnd},
	{"subagent_start", porcelain.SubagentStart},
}

type hermesPayload struct {
	Event   string    `json:"hook_event_name"`
	Tool    string    `json:"tool_name"`
	Input   arguments `json:"tool_input"`
	Session string    `json:"session_id"`
	Cwd     string    `json:"cwd"`
	Extra   struct {
		Turn        string `json:"turn_id"`
		Task        string `json:"task_id"`
		Call        string `json:"tool_call_id"`
		Status      string `json:"status"`
		Result      string `json:"result"`
		UserMessage string `json:"user_message"`
		Child       string `json:"child_session_id"`
		ChildRole   string `json:"child_role"`
		Completed   bool   `json:"completed"`
		Interrupted bool   `json:"interrupted"`
		Failed      bool   `json:"failed"`
	} `json:"extra"`
}

func decodeHermes(payload []byte, env Env) (Message, error) {
	var p hermesPayload
	if err := decodeObject(payload, &p); err != nil {
		return Message{}, err
	}
	ev := porcelain.Event{
		Host: "hermes", Session: identifier(p.Session), Turn: identifier(p.Extra.Turn), DirIsOrigin: true,
		Dir: isolatedWorktree(env.directory(env.Getenv("TERMINAL_CWD"), p.Cwd), p),
	}
	for _, event := range hermesEvents {
		if event.name == p.Event {
			ev.Kind = event.kind
		}
	}
	switch ev.Kind {
	case porcelain.TurnStart:
		ev.Hidden = strings.HasPrefix(p.Extra.UserMessage, "Review the conversation above")
	case porcelain.TurnFinished:
		if !p.Extra.Completed || p.Extra.Interrupted || p.Extra.Failed {
			ev.Kind = porcelain.TurnCutShort
		}
	case porcelain.SubagentStart:
		if ev.Agent, ev.Role, ev.Turn = identifier(p.Extra.Child), label(p.Extra.ChildRole), ""; ev.Agent == "" {
			ev.Kind = ""
		}
	case porcelain.BeforeTool, porcelain.AfterTool:
		ev.Tool = hermesCall(p, env)
	}
	backend := strings.ToLower(env.Getenv("TERMINAL_ENV"))
	return Message{
		Event: ev, Name: p.Event,
		Readers: porcelain.Readers{Model: ev.Kind == porcelain.TurnStart, NoPerson: true},
		Ignore:  p.Session == "test-session" || p.Session == "parent-sess" || backend != "" && backend != "local",
	}, nil
}

// isolatedWorktree finds the worktree that Hermes makes for a sub-agent, which no payload names.
func isolatedWorktree(dir string, p hermesPayload) string {
	if task := p.Extra.Task; task != "" && task != p.Session && !strings.Contains(task, "/") {
		for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
			isolated := filepath.Join(top, ".worktrees", "subagent-"+task)
			if _, err := os.Stat(isolated); err == nil {
				return isolated
			}
		}
	}
	return dir
}

func hermesCall(p hermesPayload, env Env) porcelain.Tool {
	call := describeCall(hermesTools, p.Tool, p.Input, env)
	call.CallID = identifier(p.Extra.Call)
	switch p.Tool {
	case "skill_manage":
		call.Dir = filepath.Join(env.HermesHome, "skills")
	case "skill_view":
		call.Paths = []string{filepath.Join(env.HermesHome, "skills")}
	case "delegate_task":
		if slices.Contains([]string{"list", "steer", "stop"}, p.Input.text("action")) {
			call.Kind = ""
		}
	}
	var result struct {
		Files []string `json:"files_modified"`
		Cwd   string   `json:"cwd"`
		Error string   `json:"error"`
	}
	_ = decodeObject([]byte(p.Extra.Result), &result) // A denied call's result is prose.
	call.Denied, call.Failed = p.Extra.Status == "blocked", p.Extra.Status == "error" || result.Error != ""
	for _, file := range result.Files {
		call.Changed = append(call.Changed, porcelain.ChangedFile{Path: file})
	}
	if call.MovesShell = p.Tool == "terminal"; call.MovesShell {
		call.EndDir = result.Cwd
	}
	return call
}

func replyToHermes(_ Message, _, model string) any {
	if model == "" {
		return nil
	}
	return struct {
		Context string `json:"context"`
	}{forModel(model)}
}

func hermesTarget(env Env, where Placement) (install.Target, error) {
	home := env.HermesHome
	if where.Project != "" {
		return install.Target{}, errors.New("--project does not apply: Hermes has no project settings\nhint: hermes-git install hermes")
	}
	if where.Profile == "default" {
		home = filters.HermesRoot(home)
	} else if where.Profile != "" {
		home = filepath.Join(filters.HermesRoot(home), "profiles", where.Profile)
		if info, err := os.Stat(home); err != nil || !info.IsDir() || filepath.Base(home) != where.Profile {
			return install.Target{}, fmt.Errorf("there is no Hermes profile %q in %s\nhint: hermes profile list", where.Profile, filepath.Join(filters.HermesRoot(env.HermesHome), "profiles"))
		}
	}
	target := install.Target{Host: "hermes", Layout: install.Hermes, Syntax: splice.YAML, Settings: filepath.Join(home, "config.yaml"), SkillDir: filepath.Join(home, "skills")}
	for _, event := range hermesEvents {
		// At 30 s, later releases block the tool.
		entry := install.Entry{Event: event.name, Timeout: 25}
		if event.kind == porcelain.AfterTool {
			entry.Matcher = allBut(hermesTools)
		}
		target.Entries = append(target.Entries, entry)
	}
	return target, nil
}

// HermesProfiles lists the profiles, and the one that Hermes starts with, if any.
func HermesProfiles(env Env) (all []string, active string) {
	root := filters.HermesRoot(env.HermesHome)
	entries, _ := os.ReadDir(filepath.Join(root, "profiles"))
	for _, entry := range entries {
		all = append(all, entry.Name())
	}
	name, _ := os.ReadFile(filepath.Join(root, "active_profile"))
	if active = strings.TrimSpace(string(name)); !slices.Contains(all, active) {
		active = ""
	}
	return all, active
}
