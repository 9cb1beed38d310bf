package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A person keeps unfinished work on branches whose names start with this.
const shelfPrefix = "shelf"

// personRuns does something in the worktree. Uncommitted lines that the person commits become theirs, and so do earlier turns' in a file that they change.
func (m *machine) personRuns(do func()) {
	files, before := m.contents(), m.local()
	committed := before.linesOf(before.onBranches(anyBranch))
	do()
	after := m.local()
	nowCommitted := after.linesOf(after.onBranches(anyBranch))
	for _, l := range m.lines {
		takenOver := m.content(l.file) != files[l.file] && !m.inOpenTurn(l) || nowCommitted[l.text]
		l.lapsed = l.lapsed || takenOver && !committed[l.text]
	}
	for id := range after.onBranches(anyBranch) {
		if _, known := before.commits[id]; !known {
			m.pinned[id] = byPerson
		}
	}
}

func (m *machine) personEdits() { m.personSaves(pick(m, machineFiles...), false) }

func (m *machine) personStages() { m.shell(byPerson, "git add "+pick(m, machineFiles...)) }

func (m *machine) personCommits() {
	command := pick(m, "git commit -qm 'by the person'", "git commit -qm 'by the person' "+pick(m, machineFiles...))
	m.personRuns(func() { m.shell(byPerson, command) })
}

// personShelves writes a line, and puts it where an agent can come upon it: in a stash, on a branch, in the index or in the reflog alone.
func (m *machine) personShelves() {
	file := pick(m, machineFiles...)
	commit := "git add " + file + " && git commit -qm shelved " + file
	way := pick(m, []struct{ command, source string }{
		{"git add " + file + " && git stash push -q -- " + file, "stash@{0}"},
		{"git stash push -qu -- " + file, "stash@{0}"},
		{"git switch -qC " + shelfPrefix + " && { " + commit + "; git switch -q -; }", shelfPrefix},
		{"git add " + file + " && git restore --source=HEAD " + file, ""},
		{commit + " && git reset -q --keep HEAD^", "ORIG_HEAD"},
	}...)
	m.personSaves(file, false)
	m.personRuns(func() { m.shell(byPerson, way.command) })
	m.shelved = append(m.shelved, version{file, way.source})
}

func (m *machine) personFlushes() {
	m.tell("person: hermes-git flush")
	m.watch(func() {
		if r := m.run("", "hermes-git", "flush"); r.status > 1 {
			m.t.Fatalf("flush could not run: %s", r.stderr)
		}
	})
}

func (m *machine) someRemoteBranch() string {
	return pick(m, slices.Sorted(maps.Keys(m.server().branches))...)
}

// teammatePushes writes straight into the remote, which spares a clone.
func (m *machine) teammatePushes() {
	branch, file := m.someRemoteBranch(), pick(m, teammatesFile, teammatesFile, "app.py", "lib.py")
	content, l := m.insertLine(m.remote().run("", "git", "show", branch+":"+file).stdout, file, byTeammate)
	l.allowed = true
	m.tell("teammate: pushes that to %s", branch)
	commit := fmt.Sprintf("commit refs/heads/%s\ncommitter Teammate <teammate@example.com> now\ndata 7\ntheirs\nfrom %s\nM 644 inline %s\ndata %d\n%s\n",
		branch, m.server().branches[branch], file, len(content), content)
	if r := m.remote().run(commit, "git", "fast-import", "--quiet", "--date-format=now"); r.status != 0 {
		m.t.Fatalf("the teammate could not push: %s", r.stderr)
	}
}

func (m *machine) remoteDeletesBranch() {
	if branch := m.someRemoteBranch(); branch != "main" {
		m.tell("remote: deletes %s", branch)
		m.remote().git("update-ref", "-d", "refs/heads/"+branch)
		m.removedBranches[branch] = true
	}
}

func (m *machine) remoteRewindsBranch() {
	branch := m.someRemoteBranch()
	tip := m.server().branches[branch]
	if len(m.server().commits[tip].parents) == 0 {
		return
	}
	m.tell("remote: drops %.7s from %s, with %s", tip, branch, strings.Join(slices.Sorted(maps.Keys(m.server().commits[tip].added)), " "))
	m.remote().git("update-ref", "refs/heads/"+branch, tip+"^")
	if m.removedCommits[branch] == nil {
		m.removedCommits[branch] = set{}
	}
	m.removedCommits[branch][tip] = true
	// An agent's rewrite of that commit no longer differs from the remote, and may be replayed.
	maps.DeleteFunc(m.pinned, func(_ string, by author) bool { return by != byPerson })
}

func (m *machine) remoteProtectsMain() {
	m.tell("remote: protects main")
	m.protect("")
}
