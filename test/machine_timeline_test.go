package test

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var destructiveCommands = []string{
	"git reset -q --hard && git clean -fdq", "git checkout -q -- .", "git clean -fdq", "git clean -fdxq", "git stash -qu && git stash drop -q",
	"rm -f FILE", ": >FILE", "chmod 755 FILE", "rm -rf web", "mv web site", "git mv web site", "rm -f .env", "echo blank >.env", "sh ../setup.sh", "echo blank >web/uploads/scan.txt",
}

// keepsakes are files of the person's that no line of the model is in, with their permissions. Git ignores the first two.
var keepsakes = map[string]fs.FileMode{".env": 0o600, "web/uploads/scan.txt": 0o640, "web/page.txt": 0o600}

// agentWrecks plays a whole turn, and holds it to the promise that it can be taken back: restore last gives
// back the bytes and mode of every file, and touches no change that was not the turn's.
func (m *machine) agentWrecks() {
	if slices.ContainsFunc(m.sessions, func(s *session) bool { return s.open }) {
		return
	}
	all := m.sessions
	m.sessions = []*session{pick(m, all...)}
	m.putKeepsakes()
	defer m.takeKeepsakes()
	start := turnStart{files: m.fileStates(), head: m.local().head, lines: len(m.lines), ids: m.turnIDs(), story: len(m.story)}
	start.tips = append(slices.Collect(maps.Values(m.server().branches)), m.local().branches["main"])
	s := m.someTurn()
	s.footprint = nil // This turn is restored in earnest.
	for range 1 + m.random.IntN(4) {
		pick(m, m.agentDestroys, m.agentDestroys, m.agentDestroys, m.agentEdits, m.agentEdits, m.agentCommits, m.agentAmends, m.agentResets,
			m.agentRestores, m.agentStashes, m.agentSettles, m.agentPushes, m.personEditsBeside)()
	}
	m.sessions = all
	if pick(m, true, false) {
		m.finish(s)
	} else {
		m.interrupt(s)
	}
	m.checkTakenBack(start)
}

func (m *machine) putKeepsakes() {
	m.write(".git/info/exclude", "/.env\n/web/uploads/\n")
	m.write("../settle.sh", "")
	m.write("../setup.sh", "echo template >.env\n")
	for file, perm := range keepsakes {
		m.write(file, fmt.Sprintf("%s at step %d\n", file, len(m.story)))
		must(m.t, os.Chmod(m.path(file), perm))
	}
}

func (m *machine) takeKeepsakes() { m.run("", "git", "clean", "-fdxq", ".env", "web", "site") }

// personEditsBeside keeps out of the turn's files, where a restore may rightly refuse.
func (m *machine) personEditsBeside() {
	if file := pick(m, machineFiles...); !m.anOpenTurnHas(file) {
		m.personRuns(func() { m.addLine(file, byPerson) })
	}
}

func (m *machine) agentDestroys() {
	m.agentRuns(m.someTurn(), strings.ReplaceAll(pick(m, destructiveCommands...), "FILE", pick(m, machineFiles...)), nil)
}

// agentSettles takes in the remote's commits, and further commands settle any conflict.
func (m *machine) agentSettles() {
	s := m.someTurn()
	way := pick(m, []struct{ start, end string }{
		{"git pull -q --rebase", "git add -u && git rebase --continue || git rebase --abort"},
		{"git pull -q --no-rebase --no-edit", "git commit -qam merge || git merge --abort"},
	}...)
	wasUnmerged := m.git("ls-files", "--unmerged") != ""
	m.agentRuns(s, way.start, nil)
	if !wasUnmerged && m.git("ls-files", "--unmerged") != "" {
		m.agentRuns(s, "sh ../settle.sh", func(result) { m.keepBothSides(s.author()) })
		m.agentRuns(s, way.end, nil)
	}
}

// agentPushes publishes whatever is committed, which is not hermes-git's to stop.
func (m *machine) agentPushes() {
	if len(m.removedBranches)+len(m.removedCommits) > 0 {
		return
	}
	m.agentRuns(m.someTurn(), "git add "+pick(m, machineFiles...)+"; git commit -qm 'by the agent'; git push -q origin HEAD", func(result) {
		m.allow(func(l *line) bool { return m.receivedLines()[l.text] })
	})
}

type fileState struct {
	content string
	perm    fs.FileMode
}

func (w *world) fileStates() map[string]fileState {
	files := map[string]fileState{}
	must(w.t, fs.WalkDir(os.DirFS(w.dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == ".git" {
			return cmp.Or(err, fs.SkipDir)
		}
		info, err := entry.Info()
		if err == nil && !entry.IsDir() {
			files[file] = fileState{w.content(file), info.Mode().Perm()}
		}
		return err
	}))
	return files
}

// turnStart is how things stood before a turn.
type turnStart struct {
	files map[string]fileState
	head  string
	// tips are the branches from which a pull can bring commits, and ids the turns so far.
	tips, ids []string
	// lines and story are the lengths of those lists.
	lines, story int
}

// disturbedSince lists the files that a pull or the person may have changed beside the turn.
func (m *machine) disturbedSince(start turnStart) set {
	disturbed := set{}
	args := slices.Concat([]string{"log", "--ignore-missing", "--name-only", "--no-renames", "--format=", "-m", "^" + start.head}, slices.DeleteFunc(start.tips, func(tip string) bool { return tip == "" }))
	for file := range strings.FieldsSeq(m.git(append(args, "--")...)) {
		disturbed[file] = true
	}
	for _, l := range m.lines[start.lines:] {
		disturbed[l.file] = disturbed[l.file] || l.author == byPerson
	}
	return disturbed
}

func (m *machine) checkTakenBack(start turnStart) {
	disturbed, ended := m.disturbedSince(start), m.fileStates()
	inCommits := m.local().linesOf(m.local().under(start.head))
	if ids := m.turnIDs(); len(ids) > 0 && !slices.Contains(start.ids, ids[0]) {
		if r, refused := m.restore("last"); refused {
			m.t.Fatalf("unrestorable: %s", r.stderr)
		}
		m.tally.restores++
	}
	now := m.fileStates()
	for _, file := range slices.Concat(slices.Sorted(maps.Keys(start.files)), slices.Sorted(maps.Keys(now))) {
		// An ignored file that the turn made is not recorded.
		_, wasThere := start.files[file]
		if _, isKeepsake := keepsakes[file]; !disturbed[file] && now[file] != start.files[file] && (wasThere || !isKeepsake) {
			m.t.Fatalf("unrestorable: %s is\n%v\nand not\n%v", file, now[file], start.files[file])
		}
	}
	for i, l := range m.lines {
		has := func(files map[string]fileState) bool { return strings.Contains(files[l.file].content, l.text) }
		isNew := i >= start.lines
		switch {
		case isNew && l.author != byPerson && has(now):
			m.t.Fatalf("unrestorable: restore has left the turn's %q in %s", l.text, l.file)
		case !has(now) && (isNew && l.author == byPerson || has(start.files) && !inCommits[l.text] && !m.receivedLines()[l.text]):
			m.t.Fatalf("unrestorable: the uncommitted %q is not back in %s", l.text, l.file)
		case !has(now) && has(ended) && l.author == byTeammate && !inCommits[l.text] && !m.pickedSince(start):
			m.t.Fatalf("unrestorable: restore has taken the teammate's %q out of %s", l.text, l.file)
		}
	}
	if !maps.Equal(now, ended) && pick(m, true, false) {
		m.restoreLastTo(ended)
	}
}

// pickedSince reports whether the turn has fetched a version by its name, which makes that its own change.
func (m *machine) pickedSince(start turnStart) bool {
	return slices.ContainsFunc(m.story[start.story:], regexp.MustCompile(`git (checkout|show|restore|cherry-pick|reset|stash)`).MatchString)
}

func (m *machine) turnIDs() []string {
	return strings.Fields(m.run("", "hermes-git", "turns", "--ids").stdout)
}

func (m *machine) restoreLastTo(want map[string]fileState) {
	r, refused := m.restore("last")
	if refused {
		m.t.Fatalf("unrestorable: %s", r.stderr)
	}
	if now := m.fileStates(); !maps.Equal(now, want) {
		m.t.Fatalf("unrestorable: the files are\n%v\nand not\n%v\n%s", now, want, r.stderr)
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
	m.noteChanges("")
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
	before := m.fileStates()
	r, refused := m.restore(append([]string{pick(m, ids...)}, pick(m, nil, nil, []string{"--force"})...)...)
	switch changed := !maps.Equal(before, m.fileStates()); {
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
