package git

import (
	"cmp"
	"encoding/json"
	"io"
)

// hookFailed reports whether a hook of this name failed, which the traced git started itself.
func hookFailed(trace io.Reader, name string) bool {
	type child struct {
		Process string `json:"sid"`
		Number  int    `json:"child_id"`
	}
	ours, hook := "", child{}
	for events := json.NewDecoder(trace); ; {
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
