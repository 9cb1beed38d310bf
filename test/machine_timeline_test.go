package test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var destructiveCommands = []string{
	"git reset -q --hard && git clean -fdq", "git checkout -q -- .", "git clean -fdq", "git stash -qu && git stash drop -q", "rm -f FILE", ": >FILE",
}

// agentWrecks makes a whole turn of one destructive command. Whatever that overwrote, a restore
// must bring back byte for byte, and a restore of that restore must take away again.
func (m *machine) agentWrecks() {
	if slices.ContainsFunc(m.sessions, func(s *session) bool { return s.open }) {
		return
	}
	s, command := m.someTurn(), strings.ReplaceAll(pick(m, destructiveCommands...), "FILE", pick(m, machineFiles...))
	earlier := m.turnIDs()
	before := m.agentRuns(s, command, nil)
	wrecked := m.contents()
	// An interrupted turn pulls and replays nothing, so the files stay as the command left them.
	m.tell("%s: is interrupted", s.session)
	s.open = false
	m.watch(s.interrupt)
	if maps.Equal(before, wrecked) {
		return
	}
	if ids := m.turnIDs(); len(ids) == 0 || slices.Contains(earlier, ids[0]) {
		m.t.Fatalf("unrecorded: the turn has no record")
	}
	m.restoreLastTo(before)
	if pick(m, true, false) {
		m.restoreLastTo(wrecked)
	}
}

func (m *machine) turnIDs() []string {
	return strings.Fields(m.run("", "hermes-git", "turns", "--ids").stdout)
}

func (m *machine) restoreLastTo(want map[string]string) {
	r, refused := m.restore("last")
	if refused {
		m.t.Fatalf("unrestorable: %s", r.stderr)
	}
	for file, content := range m.contents() {
		if content != want[file] {
			m.t.Fatalf("unrestorable: %s is\n%s\nand not\n%s\n%s", file, content, want[file], r.stderr)
		}
	}
	m.tally.restores++
}

// restore first finishes what a killed run has left. If that holds work, it exits 1 without having refused.
func (m *machine) restore(args ...string) (r result, refused bool) {
	ledger, _ := os.ReadFile(m.path(".git/hermes-git/ledger.json"))
	followsKill := bytes.Contains(ledger, []byte(`"intent":`))
	r = m.takesBack(append([]string{"restore"}, args...)...)
	return r, r.status != 0 && !followsKill
}

// takesBack runs a person's restore or undo. The uncommitted lines of the files that it changes are nobody's to publish.
func (m *machine) takesBack(args ...string) (r result) {
	server, files := m.server(), m.contents()
	r = m.run("", "hermes-git", args...)
	m.tell("person: hermes-git %s (exit %d)", strings.Join(args, " "), r.status)
	if r.status > 1 {
		m.t.Fatalf("%s could not run: %s", args[0], r.stderr)
	}
	m.noteLapses()
	committed := m.local().linesOnAgentBranches()
	for _, l := range m.lines {
		l.lapsed = l.lapsed || !committed[l.text] && (args[0] == "undo" || m.content(l.file) != files[l.file])
	}
	m.checkNothingForeign()
	m.checkRemoteOnlyGrew(server)
	return r
}

// personRestores takes any turn out. That changes nothing, or else can be taken back byte for byte.
func (m *machine) personRestores() {
	ids := m.turnIDs()
	if len(ids) == 0 || slices.ContainsFunc(m.sessions, func(s *session) bool { return s.open }) {
		return
	}
	before := m.contents()
	r, refused := m.restore(append([]string{pick(m, ids...)}, pick(m, nil, nil, []string{"--force"})...)...)
	switch changed := !maps.Equal(before, m.contents()); {
	case changed && refused:
		m.t.Fatalf("lost: a restore that exits %d has changed files:\n%s", r.status, r.stderr)
	case changed:
		m.restoreLastTo(before)
	}
	if leftovers, _ := filepath.Glob(m.path(".hermes-tmp*")); len(leftovers) > 0 {
		m.t.Fatalf("restore has left %s", leftovers)
	}
	if _, err := os.Stat(m.path(".git/hermes-git/restoring")); err == nil {
		m.t.Fatalf("restore has left its plan")
	}
}

// personUndoes takes back commits, which must cost no uncommitted line.
func (m *machine) personUndoes() {
	files, committed := m.worktreeLines(), m.local().linesOf(m.local().onBranches(anyBranch))
	m.takesBack(pick(m, []string{"undo"}, slices.Concat([]string{"undo"}, m.someTurnID()))...)
	now := m.worktreeLines()
	for _, l := range m.lines {
		if files[l.text] && !committed[l.text] && !now[l.text] && !m.receivedLines()[l.text] {
			m.t.Fatalf("lost: undo has taken the uncommitted %q out of %s", l.text, l.file)
		}
	}
}

func (m *machine) someTurnID() []string {
	if ids := m.turnIDs(); len(ids) > 0 {
		return []string{pick(m, ids...)}
	}
	return nil
}
