package test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestSharedWorktree lets two sessions, a person and a teammate act in random order.
// For a longer search: go test ./test -run SharedWorktree -rapid.seed=0 -rapid.checks=200
func TestSharedWorktree(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	published := 0
	rapid.Check(t, func(rt *rapid.T) {
		root, err := os.MkdirTemp(t.TempDir(), "")
		must(rt, err)
		m := newMachine(rt, root)
		rt.Repeat(map[string]func(*rapid.T){
			"": m.check, "edit": m.agentEdits, "edit more": m.agentEdits, "finish": m.agentFinishes, "finish more": m.agentFinishes,
			"interrupt": m.agentIsInterrupted, "agent commits": m.agentCommits, "flush": m.flush,
			"person edits": m.personEdits, "person stages": m.personStages, "person commits": m.personCommits, "teammate": m.teammatePushes,
		})
		published += strings.Count(m.remote().git("log", "--format=%B"), "Agent-Session")
	})
	if published == 0 && !t.Failed() {
		t.Error("no turn was ever published, so nothing was shown")
	}
}

// The defaults keep the test quick and repeatable. Flags on the command line override them.
func init() {
	for name, value := range map[string]string{"rapid.seed": "20261225", "rapid.checks": "12", "rapid.steps": "30", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// machine makes every edit add one line of its own, so that each can be traced.
type machine struct {
	*world
	agents []*agent
	open   map[*agent]bool
	// unfinished are each session's lines that no finished turn has yet.
	unfinished map[*agent][]string
	// written maps every line to the file that must keep it.
	written map[string]string
	persons []string
	staged  map[string]string
	serial  int
}

var machineFiles = []string{"app.py", "lib.py", "one.txt", "two.txt", "three.txt"}

func newMachine(t *rapid.T, root string) *machine {
	w := newShop(t, root)
	return &machine{
		world: w, agents: []*agent{newAgent(w, "hermes/a"), newAgent(w, "claude/b")},
		open: map[*agent]bool{}, unfinished: map[*agent][]string{}, written: map[string]string{}, staged: map[string]string{},
	}
}

func (m *machine) content(name string) string {
	content, _ := os.ReadFile(m.path(name))
	return string(content)
}

// insert adds a new line to a file, anywhere in it.
func (m *machine) insert(t *rapid.T, name, author string) string {
	m.serial++
	line := fmt.Sprintf("%s wrote %d.\n", author, m.serial)
	lines := slices.Collect(strings.Lines(m.content(name)))
	at := rapid.IntRange(0, 40).Draw(t, "line") % (len(lines) + 1)
	m.write(name, strings.Join(slices.Insert(lines, at, line), ""))
	m.written[line] = name
	return line
}

func (m *machine) someAgent(t *rapid.T) *agent {
	a := m.agents[rapid.IntRange(0, 1).Draw(t, "session")]
	if !m.open[a] {
		a.begin()
		m.open[a] = true
	}
	return a
}

func (m *machine) agentEdits(t *rapid.T) {
	a, name := m.someAgent(t), rapid.SampledFrom(machineFiles).Draw(t, "file")
	if rapid.Bool().Draw(t, "in a shell") {
		a.beginCall(a.dialect.shell, object{"command": "make"})
	} else {
		a.beginEdit(name)
	}
	m.unfinished[a] = append(m.unfinished[a], m.insert(t, name, a.session))
	a.endCall()
}

func (m *machine) agentCommits(t *rapid.T) {
	m.someAgent(t).shell("git add " + rapid.SampledFrom(machineFiles).Draw(t, "file") + " && git commit -qm 'by the agent'; true")
	clear(m.staged)
}

func (m *machine) agentFinishes(t *rapid.T) {
	a := m.someAgent(t)
	m.open[a], m.unfinished[a] = false, nil
	a.finish()
}

func (m *machine) agentIsInterrupted(t *rapid.T) {
	a := m.someAgent(t)
	m.open[a] = false
	a.interrupt()
}

func (m *machine) flush(*rapid.T) {
	if r := m.run("", "hermes-git", "flush"); r.status > 1 {
		m.t.Fatalf("flush: %s", r.stderr)
	}
}

// personEdits keeps out of files that an open turn has edited, where the two cannot be told apart.
func (m *machine) personEdits(t *rapid.T) {
	name := rapid.SampledFrom(machineFiles).Draw(t, "file")
	for a, lines := range m.unfinished {
		if m.open[a] && slices.ContainsFunc(lines, func(line string) bool { return m.written[line] == name }) {
			t.Skip()
		}
	}
	m.persons = append(m.persons, m.insert(t, name, "the person"))
}

func (m *machine) personStages(t *rapid.T) {
	name := rapid.SampledFrom(machineFiles).Draw(t, "file")
	if m.content(name) == "" {
		t.Skip()
	}
	m.git("add", name)
	for _, line := range m.persons {
		if m.written[line] == name {
			m.staged[line] = name
		}
	}
}

func (m *machine) personCommits(t *rapid.T) {
	if m.run("", "git", "commit", "-qm", "by the person").status != 0 {
		t.Skip()
	}
}

func (m *machine) teammatePushes(t *rapid.T) {
	m.serial++
	name := rapid.SampledFrom([]string{"theirs.txt", "theirs.txt", "app.py"}).Draw(t, "file")
	current := m.remote().run("", "git", "show", "main:"+name).stdout
	m.world.teammatePushes(name, current+fmt.Sprintf("a teammate wrote %d.\n", m.serial))
}

func (m *machine) check(t *rapid.T) {
	for line, name := range m.written {
		if strings.Count(m.content(name), line) != 1 {
			t.Fatalf("%s does not have %q once:\n%s", name, line, m.content(name))
		}
	}
	if len(m.staged) > 0 {
		index := m.git("grep", "--cached", "-h", "wrote") + "\n"
		for line := range m.staged {
			if !strings.Contains(index, line) {
				t.Fatalf("%q is no longer staged", line)
			}
		}
	}
	received := m.remote().git("cat-file", "--batch", "--batch-all-objects")
	for _, line := range slices.Concat(m.persons, m.unfinished[m.agents[0]], m.unfinished[m.agents[1]]) {
		if strings.Contains(received, line) {
			t.Fatalf("the remote has %q", line)
		}
	}
}
