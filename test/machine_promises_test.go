package test

import (
	"maps"
	"slices"
	"strings"
)

// watch runs hermes-git, and holds it to the promises about what it may change.
func (m *machine) watch(hermesGit func()) {
	files, index, local, server := m.worktreeLines(), m.indexLines(), m.local(), m.server()
	hermesGit()
	m.noteChanges("")
	m.checkNoLineLost(files, index)
	m.checkNoCommitLost(local)
	m.checkNothingForeign()
	m.checkRemoteOnlyGrew(server)
}

func (m *machine) checkNoLineLost(files, index set) {
	nowInFiles, nowInIndex := m.worktreeLines(), m.indexLines()
	for _, l := range m.lines {
		// A pull may take out a line that is published, since another commit may have deleted it.
		if files[l.text] && !nowInFiles[l.text] && !m.receivedLines()[l.text] {
			m.t.Fatalf("lost: %q is gone from %s", l.text, l.file)
		}
		// A line that is in no file may leave the index if it is safe in a commit, or was only an agent's copy.
		unstaged := l.author == byPerson && !l.allowed && index[l.text] && !nowInIndex[l.text]
		if unstaged && (files[l.text] || !l.dugUp && !m.local().linesOnAgentBranches()[l.text]) {
			m.t.Fatalf("lost: %q is no longer staged", l.text)
		}
	}
}

func (m *machine) checkNoCommitLost(before graph) {
	now := m.local()
	kept := now.onBranches(anyBranch)
	keptLines, files := now.linesOf(kept), m.worktreeLines()
	for id := range before.onBranches(anyBranch) {
		if by, pinned := m.pinned[id]; pinned && !kept[id] {
			m.t.Fatalf("lost: the commit %.7s of %s is on no branch", id, by)
		}
		// The guard keeps what it drops under a ref of its own.
		_, hasRef := now.commits[id]
		for line := range before.commits[id].added {
			if !hasRef && !keptLines[line] && !files[line] && !m.receivedLines()[line] {
				m.t.Fatalf("lost: the commit %.7s is gone, and %q with it", id, line)
			}
		}
	}
}

func (m *machine) checkNothingForeign() {
	received := m.receivedLines()
	for _, l := range m.lines {
		if received[l.text] && !l.allowed && l.author == byPerson {
			m.t.Fatalf("foreign: the remote has the person's %q", l.text)
		} else if received[l.text] && !l.allowed {
			m.t.Fatalf("foreign: the remote has the unfinished %q", l.text)
		}
	}
}

func (m *machine) checkRemoteOnlyGrew(before graph) {
	now := m.server()
	for branch, tip := range before.branches {
		if !now.under(now.branches[branch])[tip] {
			m.t.Fatalf("lost: the remote's %s no longer has %.7s", branch, tip)
		}
	}
	for branch, tip := range now.branches {
		if m.removedBranches[branch] {
			m.t.Fatalf("foreign: the deleted branch %s is back", branch)
		}
		for id := range now.under(tip) {
			if m.removedCommits[branch][id] {
				m.t.Fatalf("foreign: the dropped commit %.7s is back on %s", id, branch)
			}
		}
	}
}

// unpublished lists the lines of finished turns that the remote has never had.
func (m *machine) unpublished() (lines []*line) {
	published := m.server().linesOf(m.server().onBranches(anyBranch))
	for _, l := range m.lines {
		if l.owed && published[l.text] {
			l.owed = false
			m.tally.finishedLines++
		}
		if l.owed && !l.lapsed {
			lines = append(lines, l)
		}
	}
	return lines
}

// checkNothingSilent wants each finished line on the remote, or else status to fail, and to name its file or commit and a remedy.
// A line in a file that an open turn has touched is that turn's to account for, when it ends.
func (m *machine) checkNothingSilent() {
	waiting := func() []*line {
		return slices.DeleteFunc(m.unpublished(), func(l *line) bool { return m.anOpenTurnHas(l.file) })
	}
	if len(waiting()) == 0 {
		return
	}
	status := m.run("", "hermes-git", "status", "--check")
	// A push that has outlived its killed worker may have arrived meanwhile.
	for _, l := range waiting() {
		hasLine := func(id string) bool {
			return m.local().commits[id].added[l.text] && strings.Contains(status.stdout, id[:7])
		}
		switch {
		case status.status != 1:
			m.t.Fatalf("silent: the remote lacks %q, and status --check exits %d:\n%s%s", l.text, status.status, status.stdout, status.stderr)
		case !strings.Contains(status.stdout, l.file) && !slices.ContainsFunc(slices.Collect(maps.Keys(m.local().commits)), hasLine):
			m.t.Fatalf("silent: status names neither the file nor the commit of %q:\n%s", l.text, status.stdout)
		case len(remediesIn(status.stdout)) == 0:
			m.t.Fatalf("silent: status has no command for %q:\n%s", l.text, status.stdout)
		}
	}
}
