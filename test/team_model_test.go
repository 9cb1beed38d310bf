package test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

// team is the state of one history of the pr flow. Each turn writes one line, by which its work is known wherever it goes.
type team struct {
	*world
	random *rand.Rand
	story  []string
	tally  tally

	origin *world
	// others is the clone in which reviewers and the forge's buttons work.
	others *world
	// forge is nil in half of the histories, where git alone must tell what has happened.
	forge  *pullServer
	agents []*agent

	lines int
	// finished are the lines of finished turns, and abandoned those of tasks that were closed.
	finished  []string
	abandoned set
	// over maps the branches of tasks that are merged or closed to their last commit. closed has all that have ever been closed.
	over   map[string]string
	closed set
}

const (
	sharedFile  = "list.txt"
	privateLine = "a person's draft"
)

func (m *team) start(root string, seed uint64) (stop func()) {
	w := newWorld(raisesFaults{}, root)
	w.awaitsWorkers, stop = true, func() {}
	w.env = append(w.env, "GIT_HOOK_FLOW=pr", "GIT_HOOK_PULL_TIMEOUT_S=300", "GIT_HOOK_PUSH_TIMEOUT_S=300", "GIT_HOOK_HOOK_BUDGET_S=300",
		"GIT_HOOK_PULL_EVERY_S="+[]string{"0", "3600"}[seed/2%2])
	if seed%2 == 0 {
		m.forge, stop = startPullServer(w)
	}
	m.world = w.newRepo(w.project("shop"))
	m.write(sharedFile, "the list\n")
	m.git("add", sharedFile)
	m.git("commit", "-qm", "Start the list")
	m.git("push", "-q")
	m.git("worktree", "add", "-q", "--detach", w.project("side"))
	m.origin, m.tally.histories = m.remote(), 1
	m.others = m.cloneOf(m.origin, filepath.Join(w.root, "others"))
	m.over, m.closed, m.abandoned = map[string]string{}, set{}, set{}
	for _, place := range []*world{m.world, m.at(w.project("side")), m.cloneOf(m.origin, w.project("clone"))} {
		place.edit("app.py", "line 3", privateLine)
		m.agents = append(m.agents, newAgent(place, "claude/"+filepath.Base(place.dir)))
	}
	return stop
}

func (m *team) tell(format string, args ...any) {
	m.story = append(m.story, fmt.Sprintf(format, args...))
}

func choose[T any](m *team, choices ...T) T { return choices[m.random.IntN(len(choices))] }

// someAgent favours the first, so that one worktree has a long history.
func (m *team) someAgent() *agent { return m.agents[choose(m, 0, 0, 0, 1, 2)] }

// addLine writes in a file of its own, or at the end of the one in which everybody's work clashes.
func (m *team) addLine(w *world, author string) (file, content, line string) {
	m.lines++
	line = fmt.Sprintf("%s wrote %d.", author, m.lines)
	if m.random.IntN(3) > 0 {
		return fmt.Sprint(m.lines, ".txt"), line + "\n", line
	}
	return sharedFile, withoutMarkers(w.read(sharedFile)) + line + "\n", line
}

// withoutMarkers keeps both sides of each conflict, and each line once.
func withoutMarkers(content string) string {
	var kept []string
	for line := range strings.Lines(content) {
		if !strings.ContainsAny(line[:1], "<=>") && !slices.Contains(kept, line) {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "")
}

func branchesOf(w *world) map[string]string {
	tips := map[string]string{}
	for line := range strings.Lines(w.git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")) {
		name, tip, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[name] = tip
	}
	return tips
}

func linesAt(w *world, revision string) []string {
	return writtenLine.FindAllString(w.run("", "git", "grep", "-h", "wrote", revision, "--").stdout, -1)
}

func (m *team) contains(tip, commit string) bool {
	return m.origin.run("", "git", "merge-base", "--is-ancestor", commit, tip).status == 0
}

// openTasks lists the remote's branches that take pushes.
func (m *team) openTasks() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(branchesOf(m.origin))), func(branch string) bool { return branch == "main" || m.over[branch] != "" })
}

// watch checks what a call of hermes-git does to the remote.
func (m *team) watch(call func()) {
	before := branchesOf(m.origin)
	call()
	after := branchesOf(m.origin)
	for branch, tip := range after {
		if tip == before[branch] {
			continue
		}
		m.tell("  (%s is now at %.7s)", branch, tip)
		switch last := m.over[branch]; {
		case branch == "main":
			m.t.Fatalf("a push reached main")
		case last != "" && before[branch] != "", last != "" && m.contains(tip, last) && !m.contains("main", last):
			m.t.Fatalf("a push reached %s, which is over", branch)
		case before[branch] == "":
			delete(m.over, branch)
			m.checkNoMergedWork(branch, before)
		case !m.contains(tip, before[branch]):
			m.t.Fatalf("a push to %s was forced", branch)
		}
		if m.origin.run("", "git", "grep", "-qE", privateLine+"|^<<<<<<<", tip, "--").status == 0 {
			m.t.Fatalf("a person's line or a conflict marker reached %s", branch)
		}
	}
}

// checkNoMergedWork looks at what a new branch adds to main and to the open tasks that it may be stacked on.
func (m *team) checkNoMergedWork(branch string, others map[string]string) {
	args := []string{"log", "-p", "--no-merges", "--format=", branch, "--not"}
	for other, tip := range others {
		if m.over[other] == "" || m.closed[other] {
			args = append(args, tip)
		}
	}
	merged := linesAt(m.origin, "main")
	for line := range strings.Lines(m.origin.git(append(args, "--")...)) {
		if added, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok && slices.Contains(merged, added) {
			m.t.Fatalf("the new branch %s brings back the merged line %q", branch, added)
		}
	}
}

// followHints runs what status prints, as printed and from another directory, until --check passes.
func (m *team) followHints(a *agent) {
	// A turn's fetch is what finds that a task is over.
	m.verb(a, "flush")
	for round := 0; ; round++ {
		status := a.run("", "hermes-git", "status", "--check")
		if status.status == 0 {
			return
		}
		m.tell("%s", strings.TrimSpace(status.stdout+status.stderr))
		remedies := remediesIn(status.stdout)
		if len(remedies) == 0 || round == mostRemedies/2 {
			m.t.Fatalf("stuck: status --check still fails")
		}
		m.tally.remedies++
		a.world.write(sharedFile, withoutMarkers(a.world.read(sharedFile)))
		m.watch(func() {
			r := a.at(m.root).run("", "sh", "-c", remedies[0])
			m.tell("person: %s (exit %d)\n%s", remedies[0], r.status, strings.TrimSpace(r.stdout+r.stderr))
		})
	}
}

// checkNothingStranded wants each finished line merged or in an open task, unless its task was closed.
func (m *team) checkNothingStranded() {
	safe := maps.Clone(m.abandoned)
	keep := func(w *world, branch string) {
		for _, line := range linesAt(w, branch) {
			safe[line] = true
		}
	}
	for _, branch := range append(m.openTasks(), "main") {
		keep(m.origin, branch)
		if m.forge != nil && branch != "main" && m.forge.latest(branch).number == 0 {
			m.t.Fatalf("%s has no pull request", branch)
		}
	}
	for _, a := range m.agents {
		for branch := range m.closed {
			keep(a.world, branch)
		}
		if !strings.Contains(a.world.read("app.py"), privateLine) {
			m.t.Fatalf("the person's line is gone from %s", a.dir)
		}
	}
	for _, line := range m.finished {
		if !safe[line] {
			m.t.Fatalf("silent: status --check passes, and %q is neither merged nor in an open task", line)
		}
	}
	m.tally.finishedLines = len(m.finished)
}
