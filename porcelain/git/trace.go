package git

import (
	"cmp"
	"encoding/json"
	"os"
)

// hookTrace tells how a command's hooks ended, which git's exit status and messages do not. A nil one has seen none.
type hookTrace struct{ file *os.File }

// traceHooks makes a command write git's trace, unless the repository has no hooks.
func (r *Repo) traceHooks(c *command) (*hookTrace, error) {
	if r.hookless {
		return nil, nil
	}
	file, err := os.CreateTemp("", "hermes-git-")
	if err != nil {
		return nil, err
	}
	c.env = append(c.env, "GIT_TRACE2_EVENT="+file.Name())
	return &hookTrace{file}, nil
}

func (t *hookTrace) discard() {
	if t != nil {
		t.file.Close()
		_ = os.Remove(t.file.Name())
	}
}

// failed reports whether a hook of this name failed, which the traced git started itself. It can be called once.
func (t *hookTrace) failed(name string) bool {
	type child struct {
		Process string `json:"sid"`
		Number  int    `json:"child_id"`
	}
	if t == nil {
		return false
	}
	ours, hook := "", child{}
	for events := json.NewDecoder(t.file); ; {
		var event struct {
			child
			Event    string `json:"event"`
			HookName string `json:"hook_name"`
			Code     int    `json:"code"`
		}
		if events.Decode(&event) != nil {
			return false
		}
		ours = cmp.Or(ours, event.Process)
		switch {
		case event.Event == "child_start" && event.HookName == name && event.Process == ours:
			hook = event.child
		case event.Event == "child_exit" && event.child == hook && event.Code != 0:
			return true
		}
	}
}
