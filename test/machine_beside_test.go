package test

import (
	"path/filepath"
	"slices"
	"strings"
)

// personSaves adds a line to any file, at any moment. Where only an editor's trace can tell the save from the agent's, it leaves one.
func (m *machine) personSaves(file string, needsTrace bool) {
	justEdited := slices.ContainsFunc(m.sessions, func(s *session) bool { return s.open && s.justEdited == file })
	m.personRuns(func() { m.addLine(file, byPerson) })
	if needsTrace || justEdited {
		m.tell("person: saved that with Neovim")
		m.write(filepath.Join(m.root, "home/.local/state/nvim/swap", strings.ReplaceAll(m.path(file), "/", "%")+".swp"), file)
	}
	m.tally.personsLines++
}

func (m *machine) agentReads() {
	s := m.someTurn()
	m.tell("%s: reads", s.session)
	s.justEdited = ""
	m.watch(func() { s.beginCall(s.dialect.read, object{s.pathArgument: m.path("lib.py")}) })
}

// personWorksDuringCall has the person save, stage and commit while a command runs, which may write a line of its own.
func (m *machine) personWorksDuringCall() {
	s, saved, written := m.someTurn(), pick(m, machineFiles...), pick(m, machineFiles...)
	const lint, script = "ruff check", "./generate"
	command := pick(m, "sleep 9", "pytest", "git add missing", lint, script, "pytest; date >>"+written)
	m.tell("%s: starts %s", s.session, command)
	s.justEdited = ""
	m.watch(func() { s.beginCall(s.dialect.shell, object{"command": command}) })
	writes := command == script || strings.HasSuffix(command, written)
	if writes {
		if saved == written {
			saved = machineFiles[(slices.Index(machineFiles, written)+2)%len(machineFiles)]
		}
		m.agentAddsLine(s, written)
	}
	m.personSaves(saved, command == script || command == lint && s.touched[saved])
	if head := m.local().head; command != script {
		pick(m, func() {}, m.personStages, m.personCommits)()
		// Nothing tells a line that a person commits before its command has ended from one of their own, so restore must leave it.
		if writes && m.local().head != head && m.git("diff", "--name-only", "HEAD", "--", written) == "" {
			s.footprint.exempt = true
		}
	}
	m.tell("%s: the command ends", s.session)
	m.watch(s.endCall)
}

// inOpenTurn reports whether the turn that wrote a line is still under way. A person's save beside such a line does not take it over.
func (m *machine) inOpenTurn(l *line) bool {
	return slices.ContainsFunc(m.sessions, func(s *session) bool { return s.open && s.turn == l.turn })
}
