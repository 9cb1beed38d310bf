// Package hosts translates each agent's hook payloads into host-neutral events,
// and notes into its replies. A host is one file, and a line in All.
package hosts

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
)

// MaxPayload is the size of the largest payload that is read.
const MaxPayload = 64 << 20

// Host is one kind of agent.
type Host struct {
	Name   string
	decode func(payload []byte, env Env) (Message, error)
	// Reply returns the JSON values, one to a line, that carry notes to the person and the model.
	Reply func(m Message, person, model string) []any
	// Target says where and how the hooks are installed.
	Target func(env Env, where Placement) (install.Target, error)
	// Inspect finds what keeps installed hooks from running, beyond their entries. It may be nil.
	Inspect func(env Env, target install.Target) []install.Problem
	// Next is what the person must do after installing.
	Next string
	// folder is where a host other than Hermes keeps the user's settings.
	folder func(env Env) string
}

// Decode translates a payload. The Event of one that calls for nothing has no Kind.
func (h Host) Decode(payload []byte, env Env) (Message, error) {
	m, err := h.decode(payload, env)
	if ev := &m.Event; ev.Tool.Line != "" {
		dir := filters.Absolute(ev.Dir, ev.Tool.Dir)
		if env.DirOf != nil {
			dir = env.DirOf(*ev)
		}
		describeCommand(&ev.Tool, dir, env)
	}
	return m, err
}

// InUse reports whether the user has the host's settings folder.
func (h Host) InUse(env Env) bool {
	target, _ := h.Target(env, Placement{})
	info, err := os.Stat(target.Folder)
	return err == nil && info.IsDir()
}

// Message is a decoded payload.
type Message struct {
	Event porcelain.Event
	// Name is the host's own name for the event.
	Name    string
	Readers porcelain.Readers
	// Ignore marks a test payload, or a call on another machine.
	Ignore bool
	// Stray names the host that sent the payload, if that is another one. Such a payload is ignored.
	Stray string
}

// Env is the hook's surroundings.
type Env struct {
	Home, HermesHome string
	// Dir stands in for a directory that the payload lacks.
	Dir string
	// Parent is the id of the process that started the hook, if one did.
	Parent int
	Getenv func(string) string
	// DirOf knows where a shell has moved to, if it is set.
	DirOf func(porcelain.Event) string
}

// Placement chooses among a host's settings files. The zero value is the user's own.
type Placement struct {
	// Project is the directory of a project, and Profile the name of a Hermes profile.
	Project, Profile string
}

// All lists the hosts.
func All() []Host {
	return []Host{hermes, claude.host(), codex.host(), gemini.host(), copilot.host(), opencode.host(), pi.host(), qwen.host()}
}

// Names lists the hosts' names.
func Names() []string {
	var names []string
	for _, host := range All() {
		names = append(names, host.Name)
	}
	return names
}

// Find returns the host with this name.
func Find(name string) (Host, error) {
	if i := slices.Index(Names(), strings.ToLower(name)); i >= 0 {
		return All()[i], nil
	}
	return Host{}, fmt.Errorf("%q is no host\nhint: name one of %s", name, strings.Join(Names(), ", "))
}

// decodeObject fills in what it can: a field of an unexpected type is left empty, like an unknown one.
func decodeObject(payload []byte, into any) error {
	payload = bytes.TrimLeft(payload, "\ufeff \t\r\n")
	if !bytes.HasPrefix(payload, []byte("{")) {
		return errors.New("the payload is not a JSON object")
	}
	err := json.Unmarshal(payload, into)
	if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !wrongType {
		return fmt.Errorf("the payload is not JSON: %w", err)
	}
	return nil
}

// identifier keeps an id fit for a commit trailer and a command line.
func identifier(id string) string {
	if len(id) > 200 || strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Sprintf("%.12x", sha256.Sum256([]byte(id)))
	}
	return id
}

// personsPrompt returns a turn's prompt, unless the host wrote it to report on a sub-agent or a command.
func personsPrompt(prompt string) string {
	for _, start := range []string{"<task-notification>", "<system_notification>", "[ASYNC DELEGATION"} {
		if strings.HasPrefix(prompt, start) {
			return ""
		}
	}
	return prompt
}

// duration converts milliseconds. A value that no command could have taken is unknown.
func duration(millis float64) time.Duration {
	const year = 365 * 24 * time.Hour
	if millis < 0 || millis > float64(year.Milliseconds()) {
		return 0
	}
	return time.Duration(millis * float64(time.Millisecond))
}

// directory returns the first of the candidates that is absolute.
func (env Env) directory(candidates ...string) string {
	for _, dir := range candidates {
		if dir = env.expand(dir); filepath.IsAbs(dir) && !strings.Contains(dir, "\x00") {
			return filepath.Clean(dir)
		}
	}
	return env.Dir
}

func (env Env) expand(path string) string { return settings.ExpandHome(env.Home, path) }

// folder returns the directory in a variable, or else the usual one under the home directory.
func (env Env) folder(variable, usual string) string {
	if moved := env.expand(env.Getenv(variable)); filepath.IsAbs(moved) {
		return moved
	}
	return filepath.Join(env.Home, usual)
}

// forModel says who is speaking, and stays under the smallest limit that a host puts on context.
func forModel(notes string) string {
	const limit = 9000
	if len(notes) > limit {
		notes = "(hermes-git log has earlier notes)\n" + strings.ToValidUTF8(notes[len(notes)-limit:], "")
	}
	return "Notes from hermes-git, which syncs this worktree:\n" + notes
}
