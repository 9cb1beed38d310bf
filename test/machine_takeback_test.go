package test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// footprint is what an open turn has done to the files.
type footprint struct {
	// before has each file as it was when the turn first changed it.
	before map[string]fileState
	// shared are those among them that someone else has changed since, or into which the turn has taken others' commits.
	shared set
	// takenOut are the lines that someone else has removed from them, which a restore does not bring back.
	takenOut set
	// exempt is true once the turn has left its branch, or the person has committed a running command's line.
	exempt bool
	// older are the records from before it.
	older []os.DirEntry
}

func (m *machine) newFootprint() *footprint {
	older, _ := os.ReadDir(m.path(".git/hermes-git/timeline/turns"))
	return &footprint{before: map[string]fileState{}, shared: set{}, takenOut: set{}, older: older}
}

// noteChanges puts down to someone all that has changed in the files since it was last called. No author stands for git or hermes-git.
func (m *machine) noteChanges(by author) {
	was, now := m.lastSeen, m.fileStates()
	m.lastSeen = now
	for _, s := range m.sessions {
		if s.footprint == nil {
			continue
		}
		for file := range differing(was, now) {
			_, isTurns := s.footprint.before[file]
			if by != s.author() {
				s.footprint.shared[file] = s.footprint.shared[file] || isTurns
				for line := range strings.SplitSeq(was[file].content, "\n") {
					if by != "" && !strings.Contains(now[file].content, line) {
						s.footprint.takenOut[line] = true
					}
				}
			} else if !isTurns {
				s.footprint.before[file] = was[file]
			}
		}
	}
}

func differing(a, b map[string]fileState) set {
	files := set{}
	for _, side := range []map[string]fileState{a, b} {
		for file := range side {
			if a[file] != b[file] {
				files[file] = true
			}
		}
	}
	return files
}

// noteArrivals marks a command's files as shared if it has put older commits on the branch, and theirs too, which a mixed reset does not write.
func (m *machine) noteArrivals(s *session, was graph, files map[string]fileState) {
	if s.footprint == nil {
		return
	}
	had := was.under(was.head)
	for id := range m.local().under(m.local().head) {
		_, wasHere := was.commits[id]
		if _, isRemote := m.server().commits[id]; !had[id] && (wasHere || isRemote) {
			maps.Copy(s.footprint.shared, differing(files, m.lastSeen))
			for _, l := range m.lines {
				s.footprint.shared[l.file] = s.footprint.shared[l.file] || m.local().commits[id].added[l.text]
			}
		}
	}
}

// endTurn sends a turn's last event, and holds the turn to the promise that it can be taken back. It tries that on a copy, so the history goes on.
func (m *machine) endTurn(s *session, send func()) {
	s.open = false
	m.watch(send)
	turn := s.footprint
	s.footprint = nil
	if turn == nil || turn.exempt || s.deliver != nil {
		return
	}
	ended, restored := m.fileStates(), m.fileStates()
	if m.isNewestTurn(s, turn) {
		var r result
		if restored, r = m.restoreInCopy(); r.status != 0 {
			if !strings.Contains(r.stderr, "clashes") || !turn.sharesAFile() {
				m.t.Fatalf("unrestorable: %s", r.stderr)
			}
			return
		}
	}
	want := maps.Clone(ended)
	maps.Copy(want, turn.before)
	for file := range differing(want, restored) {
		if !turn.shared[file] {
			m.t.Fatalf("unrestorable: restore would leave %s as\n%v\nand not\n%v", file, restored[file], want[file])
		}
	}
	for _, l := range m.lines {
		has := func(files map[string]fileState) bool { return strings.Contains(files[l.file].content, l.text) }
		switch isTurns := l.author == s.author() && l.turn == s.turn; {
		case isTurns && has(restored):
			m.t.Fatalf("unrestorable: restore would leave the turn's %q in %s", l.text, l.file)
		case !isTurns && has(want) && has(ended) && !has(restored) && !turn.takenOut[l.text]:
			m.t.Fatalf("unrestorable: restore would take the older %q out of %s", l.text, l.file)
		case !isTurns && has(ended) && !has(restored) && !s.ranGit:
			m.t.Fatalf("unrestorable: restore would take another's %q out of %s", l.text, l.file)
		}
	}
}

func (f *footprint) sharesAFile() bool {
	for _, isShared := range f.shared {
		if isShared {
			return true
		}
	}
	return false
}

// isNewestTurn is false for a turn with no record, as when it has changed nothing.
func (m *machine) isNewestTurn(s *session, turn *footprint) bool {
	var listed struct {
		Turns []struct{ ID, Session string }
	}
	must(m.t, json.Unmarshal([]byte(m.expect(0, "turns", "--json", "-n", "1").stdout), &listed))
	if len(listed.Turns) == 0 || listed.Turns[0].Session != s.host+"/"+s.session {
		return false
	}
	return !slices.ContainsFunc(turn.older, func(record os.DirEntry) bool { return strings.HasPrefix(record.Name(), listed.Turns[0].ID) })
}

func (m *machine) restoreInCopy() (map[string]fileState, result) {
	home, other := filepath.Join(m.root, "home"), filepath.Join(m.root, "copy")
	m.running.Wait()
	defer os.RemoveAll(other)
	if r := m.run("", "cp", "-Rp", home, other); r.status != 0 {
		m.t.Fatalf("cannot copy the home: %s", r.stderr)
	}
	copied := m.at(other+strings.TrimPrefix(m.dir, home), "HOME="+other)
	copied.awaitsWorkers = true
	r := copied.run("", "hermes-git", "restore", "last")
	m.tally.restores++
	return copied.fileStates(), r
}
