package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"
)

// A push waits while the first of these files exists, and makes the second to say so.
const (
	pushesWaitFile = "pushes-wait"
	pushWaitsFile  = "a-push-waits"
)

func (m *machine) leaveNetworkToWorkers() {
	m.tell("the network is left to workers")
	workInBackground(m.world)
	gate := filepath.Join(m.root, "gate")
	m.script(gate, `while [ -e "$TMPDIR/`+pushesWaitFile+`" ]; do : >"$TMPDIR/`+pushWaitsFile+`"; sleep 0.02; done; exec git receive-pack "$@"`)
	m.git("config", "remote.origin.receivepack", gate)
}

// agentEditsDuringPush holds up a turn's push until another edit has begun, or has ended.
// Whatever the remote then answers, the worker has to deal with that beside the new work.
func (m *machine) agentEditsDuringPush() {
	if !m.awaitsWorkers {
		return
	}
	s, pushesWait, pushWaits := m.someTurn(), filepath.Join(m.root, pushesWaitFile), filepath.Join(m.root, pushWaitsFile)
	m.write(pushesWait, "")
	defer os.Remove(pushWaits)
	var workerGone <-chan struct{}
	s.deliver = func(payload object) {
		data, err := json.Marshal(payload)
		must(m.t, err)
		if _, workerGone = m.runAhead(string(data), "hermes-git", "hook", s.host); appearsBefore(pushWaits, workerGone) {
			m.tell("%s: its push waits", s.session)
			m.tally.overlaps++
		}
	}
	m.finish(s)
	s.deliver = nil

	editor := m.beginEdit()
	answer := func() {
		m.tell("remote: answers")
		must(m.t, os.Remove(pushesWait))
		<-workerGone
	}
	for _, step := range pick(m, []func(){answer, editor.endCall}, []func(){editor.endCall, answer}) {
		m.watch(step)
	}
}

func appearsBefore(file string, end <-chan struct{}) bool {
	for {
		if _, err := os.Stat(file); err == nil {
			return true
		}
		select {
		case <-end:
			return false
		case <-time.After(10 * time.Millisecond):
		}
	}
}
