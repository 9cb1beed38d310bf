package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// machine makes every edit add one line of its own, so that each can be traced.
// It learns what git commands did by looking, and so needs no model of git.
type machine struct {
	*world
	random   *rand.Rand
	sessions []*session
	lines    []*line
	// pinned are the commits that hermes-git must leave on their branch: a person's, and an agent's rewrite of what was pushed.
	pinned map[string]author
	// removed are the branches that the remote has deleted, and the commits that it has dropped from the others.
	removedBranches set
	removedCommits  map[string]set
	// shelved is where the person has put work aside.
	shelved []version
	views
	// lastSeen are the files after the last change that has been put down to someone.
	lastSeen map[string]fileState
	story    []string
	tally    tally
}

// A version is a file in a commit or, with no source, in the index.
type version struct{ file, source string }

type author string

const (
	byPerson   author = "person"
	byTeammate author = "teammate"
)

// A line is what one edit wrote.
type line struct {
	text, file string
	author     author
	// turn is the host's name for the turn that wrote it, if one did.
	turn string
	// allowed lines may be on the remote, and owed ones must be, or be reported.
	allowed, owed bool
	// lapsed is true once it is no turn's to publish: a command has taken it out, or a person has taken it over.
	lapsed bool
	// besideFinished is true once a turn that touched its file has finished.
	besideFinished bool
	// dugUp is true once an agent has staged it from a commit or a stash.
	dugUp bool
}

// session is an agent, and what its turn has done so far.
type session struct {
	*agent
	open bool
	// touched are the files that the turn may have a claim on.
	touched set
	// justEdited is the file of its last file tool, in which a save may still pass for a formatter's.
	justEdited string
	// edited is true if the turn has written a line, and ranGit if it has run a git command that may write.
	edited, ranGit bool
	// hasRunGit is true if any of its turns has.
	hasRunGit bool
	// waiting are its lines that no finished turn has yet.
	waiting []*line
	// footprint is nil outside a turn.
	footprint *footprint
}

var (
	machineFiles  = []string{"app.py", "app.py", "lib.py", "one.txt", "two.txt", "three.txt"}
	agentBranches = []string{"main", "topic", "other"}
)

const teammatesFile = "theirs.txt"

func (m *machine) start(root string, h history) {
	w := newWorld(raisesFaults{}, root)
	// A loaded machine must not look like a slow remote. Sample hooks and syncing the disk only cost time.
	w.env = append(w.env, hashVariable+"="+h.hash, "GIT_TEMPLATE_DIR=", "GIT_TEST_FSYNC=0", "GIT_EDITOR=true",
		"GIT_HOOK_HOOK_BUDGET_S=300", "GIT_HOOK_PULL_TIMEOUT_S=300", "GIT_HOOK_PUSH_TIMEOUT_S=300")
	if h.pulls {
		w.env = append(w.env, "GIT_HOOK_PULL_EVERY_S=0")
		m.tell("every turn fetches")
	}
	m.world = w.newRepo(w.project("shop"))
	if h.background {
		m.leaveNetworkToWorkers()
	}
	m.sessions = []*session{{agent: newAgent(m.world, "hermes/a")}, {agent: newAgent(m.world, "claude/b")}}
	m.pinned, m.removedBranches, m.removedCommits = map[string]author{}, set{}, map[string]set{}
	m.tally.histories = 1
}

func (m *machine) tell(format string, args ...any) {
	m.story = append(m.story, fmt.Sprintf(format, args...))
}

func pick[T any](m *machine, choices ...T) T { return choices[m.random.IntN(len(choices))] }

// insertLine returns content with a new line, anywhere in it.
func (m *machine) insertLine(content, file string, by author) (string, *line) {
	l := &line{text: fmt.Sprintf("%s wrote %d.", by, len(m.lines)+1), file: file, author: by}
	m.lines = append(m.lines, l)
	lines := slices.Collect(strings.Lines(content))
	at := m.random.IntN(1000) % (len(lines) + 1)
	m.tell("%s: adds %q to %s as line %d", by, l.text, file, at+1)
	return strings.Join(slices.Insert(lines, at, l.text+"\n"), ""), l
}

func (m *machine) addLine(file string, by author) *line {
	content, l := m.insertLine(m.content(file), file, by)
	m.write(file, content)
	m.noteChanges(by)
	return l
}

// shell runs someone's command, which may fail, and notes which lines it has taken out.
func (m *machine) shell(by author, command string) result {
	r := m.run("", "sh", "-c", command)
	m.tell("%s: %s (exit %d)", by, command, r.status)
	m.noteChanges(by)
	m.noteLapses()
	return r
}

func (m *machine) noteLapses() {
	inFiles, committed := m.worktreeLines(), m.local().linesOnAgentBranches()
	for _, l := range m.lines {
		l.lapsed = l.lapsed || !inFiles[l.text] && !committed[l.text]
	}
}

// anOpenTurnHas reports whether an open turn has touched a file.
func (m *machine) anOpenTurnHas(file string) bool {
	return slices.ContainsFunc(m.sessions, func(s *session) bool { return s.open && s.touched[file] })
}

// keepBothSides settles a conflict as its author would, by deleting the markers.
func (m *machine) keepBothSides(by author) {
	isMarker := func(line string) bool {
		return slices.ContainsFunc([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, func(marker string) bool { return strings.HasPrefix(line, marker) })
	}
	for _, file := range append(slices.Clone(machineFiles), teammatesFile) {
		if lines := slices.Collect(strings.Lines(m.content(file))); slices.ContainsFunc(lines, isMarker) {
			m.tell("%s: deletes the conflict markers in %s", by, file)
			m.write(file, strings.Join(slices.DeleteFunc(lines, isMarker), ""))
			m.noteChanges(by)
		}
	}
}
