package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (s *session) author() author { return author(s.session) }

// someTurn picks a session, and opens a turn if it has none.
func (m *machine) someTurn() *session {
	s := pick(m, m.sessions...)
	if !s.open {
		m.tell("%s: begins a turn", s.session)
		m.watch(s.begin)
		s.open, s.touched, s.edited, s.ranGit = true, set{}, false, false
		s.footprint = m.newFootprint()
	}
	return s
}

func (m *machine) agentEdits() { m.watch(m.beginEdit().endCall) }

// beginEdit has a session write a line, in a call that has yet to end.
func (m *machine) beginEdit() *session {
	s, file := m.someTurn(), pick(m, machineFiles...)
	s.justEdited = ""
	if pick(m, true, false) {
		m.tell("%s: starts a command", s.session)
		m.watch(func() { s.beginCall(s.dialect.shell, object{"command": "make"}) })
	} else {
		m.watch(func() { s.beginEdit(file) })
		s.justEdited = file
	}
	m.agentAddsLine(s, file)
	return s
}

func (m *machine) agentAddsLine(s *session, file string) {
	l := m.addLine(file, s.author())
	l.turn = s.turn
	s.waiting, s.touched[file], s.edited = append(s.waiting, l), true, true
}

// finishing gives the model's part of a turn's end. Earlier, unfinished lines may join it only through a file in common.
func (m *machine) finishing(s *session, certain bool) {
	joining := s.steered()
	for _, l := range s.waiting {
		l.allowed = l.allowed || joining[l.turn]
		l.owed = l.turn == s.turn && certain
		s.touched[l.file] = s.touched[l.file] || l.allowed
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(l *line) bool { return l.owed })
	for _, l := range m.lines {
		l.besideFinished = l.besideFinished || s.touched[l.file]
	}
	m.allowWhatEndedSessionsLeft()
}

// steered lists the open turn, and those that may join it. Which files git commands have changed is not known, so any may.
func (s *session) steered() set {
	joining, files := set{s.turn: true}, maps.Clone(s.touched)
	for range s.waiting {
		for _, l := range s.waiting {
			if joining[l.turn] = joining[l.turn] || files[l.file] || s.hasRunGit && (s.edited || s.ranGit); joining[l.turn] {
				files[l.file] = true
			}
		}
	}
	return joining
}

// A session that has ended makes nobody wait: its unfinished lines may go with a finished turn's in the same file.
func (m *machine) allowWhatEndedSessionsLeft() {
	unpublished := m.unpublished()
	m.allow(func(l *line) bool {
		isLive := slices.ContainsFunc(m.sessions, func(s *session) bool { return s.author() == l.author })
		besideQueued := slices.ContainsFunc(unpublished, func(other *line) bool { return other.file == l.file })
		return l.author != byPerson && !isLive && (l.besideFinished || besideQueued)
	})
}

func (m *machine) agentFinishes() { m.finish(m.someTurn()) }

func (m *machine) finish(s *session) {
	m.tell("%s: finishes", s.session)
	m.finishing(s, true)
	m.endTurn(s, s.finish)
}

func (m *machine) turnEndIsKilled() {
	s := m.someTurn()
	at := killPoint{pick(m, "before", "after"), 1 + m.random.IntN(16)}
	var hook result
	s.deliver = func(payload object) {
		data, err := json.Marshal(payload)
		must(m.t, err)
		hook = m.doomed(at).run(string(data), "hermes-git", "hook", s.host)
	}
	defer func() { s.deliver = nil }()
	m.finishing(s, false)
	m.watch(s.finish)
	if _, last := m.takeKillReport(); last != "" {
		m.tell("%s: finishes, and is killed %s git %s", s.session, at.when, last)
		m.tally.kills++
	} else {
		m.tell("%s: finishes", s.session)
	}
	// If the hook died, and not its worker, the end may not be recorded. The host then says that the turn failed.
	s.open, s.deliver, s.footprint = false, nil, nil
	if hook.status == 0 {
		m.finishing(s, true)
	} else {
		m.watch(s.interrupt)
	}
}

func (m *machine) agentIsInterrupted() { m.interrupt(m.someTurn()) }

func (m *machine) interrupt(s *session) {
	m.tell("%s: is interrupted", s.session)
	m.endTurn(s, s.interrupt)
}

// agentQuits ends a session, even within a turn, and puts a new one in its place.
func (m *machine) agentQuits() {
	s := pick(m, m.sessions...)
	if s.turn == "" {
		return
	}
	m.tell("%s: quits", s.session)
	ended := s.agent
	*s = session{agent: newAgent(m.world, s.host+"/"+s.session+s.session[:1])}
	m.allowWhatEndedSessionsLeft()
	m.watch(func() { ended.send(ended.quit, nil) })
}

// agentRuns does work within one shell call. What that changes in the index or in history can make any file the turn's.
func (m *machine) agentRuns(s *session, command string, afterwards func(result)) {
	m.watch(func() { s.beginCall(s.dialect.shell, object{"command": command}) })
	files, was, index, states := m.contents(), m.local(), m.indexLines(), m.lastSeen
	if r := m.shell(s.author(), command); afterwards != nil {
		afterwards(r)
	}
	m.noteArrivals(s, was, states)
	nowInIndex := m.indexLines()
	movedMore := was.head != m.local().head || !maps.Equal(index, nowInIndex)
	for file, content := range m.contents() {
		s.touched[file] = s.touched[file] || movedMore || content != files[file]
	}
	for _, l := range m.lines {
		l.dugUp = l.dugUp || nowInIndex[l.text] && !index[l.text] && !strings.Contains(files[l.file], l.text)
	}
	s.ranGit, s.hasRunGit = true, true
	m.watch(s.endCall)
}

func (m *machine) agentCommits() {
	s := m.someTurn()
	m.agentRuns(s, "git add "+pick(m, pick(m, machineFiles...), "-A")+" && git commit -qm 'by the agent'", nil)
}

// hasParent keeps the first commit as it is. A history with two roots is no agent's doing.
func (m *machine) hasParent() bool { return len(m.local().commits[m.local().head].parents) > 0 }

func (m *machine) agentAmends() {
	s := m.someTurn()
	if !m.hasParent() {
		return
	}
	rewritesPushed := m.server().under(m.server().branches[m.git("branch", "--show-current")])[m.local().head]
	m.agentRuns(s, fmt.Sprintf("git add %s; git commit -q --amend -m 'amended %d'", pick(m, machineFiles...), len(m.story)), func(r result) {
		if r.status == 0 && rewritesPushed {
			m.pinned[m.local().head] = s.author()
		}
	})
}

func (m *machine) agentResets() {
	s := m.someTurn()
	m.agentRuns(s, "git reset -q "+pick(m, "--soft", "--mixed", "--hard")+" "+pick(m, "HEAD", "HEAD^", "HEAD^", "origin/main"), nil)
}

// agentRestores goes for what the person has shelved more often than chance would.
func (m *machine) agentRestores() {
	s := m.someTurn()
	anywhere := version{pick(m, machineFiles...), pick(m, "", "HEAD", "HEAD^", "HEAD@{1}", "HEAD@{2}", "origin/main", "topic", "stash@{0}")}
	v := pick(m, slices.Concat([]version{anywhere}, m.shelved, m.shelved)...)
	commands := []string{"git checkout -q " + v.source + " -- " + v.file, "git show " + v.source + ":" + v.file + " >../restored && cat ../restored >" + v.file}
	if v.source != "" {
		commands = append(commands, "git restore --source="+v.source+" "+v.file, "git cherry-pick "+v.source+" || git cherry-pick --abort")
	}
	m.agentRuns(s, pick(m, commands...), nil)
}

func (m *machine) agentStashes() {
	s := m.someTurn()
	m.agentRuns(s, pick(m, "git stash -q", "git stash -qu", "git stash pop -q", "git stash apply -q", "git stash -qu && git stash pop -q"), func(r result) {
		if m.keepBothSides(s.author()); r.status != 0 && m.git("ls-files", "--unmerged") != "" {
			m.shell(s.author(), "git add -u")
		}
	})
}

func (m *machine) agentRebases() {
	s := m.someTurn()
	m.agentRuns(s, pick(m, "git pull -q --rebase", "git fetch -q && git rebase -q origin/main", "git rebase -q main")+" || git rebase --abort", nil)
}

func (m *machine) agentSwitches() {
	s, branch := m.someTurn(), pick(m, agentBranches...)
	if m.local().branches[branch] == "" {
		branch = "-c " + branch
	}
	s.footprint.exempt = true
	m.agentRuns(s, "git switch -q "+branch, nil)
}
