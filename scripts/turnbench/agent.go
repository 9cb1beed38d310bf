package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"time"
)

// hookKind is a row of the results.
type hookKind int

const (
	startHook hookKind = iota
	promptHook
	readHook
	editHook
	commandHook
	endHook
	hookKinds
)

// payload is an event of Hermes Agent's.
type payload struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	Tool    string `json:"tool_name,omitempty"`
	Input   input  `json:"tool_input,omitzero"`
	Extra   struct {
		Turn      string `json:"turn_id"`
		Call      string `json:"tool_call_id"`
		Completed bool   `json:"completed"`
	} `json:"extra"`
}

type input struct {
	Path    string `json:"path,omitempty"`
	Command string `json:"command,omitempty"`
}

// tally is what hooks of each kind have cost.
type tally struct {
	times     [hookKinds]samples
	megabytes [hookKinds]float64
}

const hookColumns = "| session start | read | edit | command | turn end |"

func (t *tally) row() string {
	return fmt.Sprintf("| %.0f | %.1f | %.1f | %.0f | %.0f |",
		t.times[startHook].median(), t.times[readHook].median(), t.times[editHook].median(), t.times[commandHook].median(), t.times[endHook].median())
}

// agent is a new session. It does each tool's work between the hooks, and counts only their time.
type agent struct {
	*world
	*tally
	session string
	calls   int
	spent   time.Duration
}

func (w *world) beginTurn(t *tally) *agent {
	a := &agent{world: w, tally: t, session: rand.Text()}
	a.send(startHook, payload{Event: "on_session_start"})
	a.send(promptHook, payload{Event: "pre_llm_call"})
	time.Sleep(w.thinking)
	return a
}

func (a *agent) send(kind hookKind, p payload) {
	p.Session, p.Dir = a.session, a.top
	p.Extra.Turn, p.Extra.Call, p.Extra.Completed = a.session+":1", strconv.Itoa(a.calls), true
	c := a.run(must(json.Marshal(p)), a.binary, "hook", "hermes")
	a.spent += c.time
	a.times[kind], a.megabytes[kind] = append(a.times[kind], c.time), max(a.megabytes[kind], c.megabytes)
}

func (a *agent) call(kind hookKind, tool string, in input, work func()) {
	a.calls++
	a.send(kind, payload{Event: "pre_tool_call", Tool: tool, Input: in})
	if work != nil {
		work()
		a.send(kind, payload{Event: "post_tool_call", Tool: tool, Input: in})
	}
}

func (a *agent) read(name string) {
	a.call(readHook, "read_file", input{Path: filepath.Join(a.top, name)}, nil)
}

func (a *agent) edit(name string) {
	a.call(editHook, "write_file", input{Path: filepath.Join(a.top, name)}, func() { a.write(name, a.session+"\n") })
}

func (a *agent) command(work func()) { a.call(commandHook, "terminal", input{Command: "make"}, work) }

func (a *agent) finish() {
	a.send(promptHook, payload{Event: "post_llm_call"})
	a.send(endHook, payload{Event: "on_session_end"})
}

// quit ends the session, which waits for a push that runs in the background. Its time is not the turn's.
func (a *agent) quit() {
	a.run(must(json.Marshal(payload{Event: "on_session_finalize", Session: a.session, Dir: a.top})), a.binary, "hook", "hermes")
}
