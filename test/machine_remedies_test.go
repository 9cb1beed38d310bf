package test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const mostRemedies = 16

// A command in a hint follows a colon, and ends at the end of the line or where the prose goes on.
var commandInHint = regexp.MustCompile(`(?m): ((?:cd \S+ && )?(?:\S*hermes-git|git) .*?)(?:; (?:or|to|if|then)\b|, (?:or|and)\b| \(|$)`)

// These take work back or only show it, and the person here wants it published.
var takesBack = regexp.MustCompile(`hermes-git (-C \S+ )?(restore|undo|show|turns|log|status)\b`)

var confirmation = regexp.MustCompile(`\S*hermes-git .*--confirm .*`)

func remediesIn(status string) (commands []string) {
	for _, match := range commandInHint.FindAllStringSubmatch(status, -1) {
		if !takesBack.MatchString(match[1]) {
			commands = append(commands, match[1])
		}
	}
	return commands
}

// followRemedies ends the open turns, and then runs what status prints, as printed and from another directory, until --check passes.
func (m *machine) followRemedies() {
	for _, s := range m.sessions {
		if s.open {
			m.finish(s)
			m.checkNothingSilent()
		}
	}
	elsewhere, tried := m.at(m.root), set{}
	// A remedy that cannot help names one that can.
	var referred []string
	for round := 0; ; round++ {
		status := elsewhere.run("", "hermes-git", "status", "--check")
		if status.status == 0 {
			break
		}
		m.tell("%s", strings.TrimSpace(status.stdout+status.stderr))
		state := fmt.Sprint(m.local().branches, m.contents(), remediesIn(status.stdout))
		untried := slices.DeleteFunc(append(remediesIn(status.stdout), referred...), func(command string) bool { return tried[state+command] })
		if len(untried) == 0 {
			m.t.Fatalf("stuck: no command that status prints changes anything")
		} else if round == mostRemedies {
			m.t.Fatalf("stuck: status --check still fails after %d remedies", round)
		}
		tried[state+untried[0]], referred = true, nil
		m.tally.remedies++
		said := m.takeRemedy(elsewhere, untried[0])
		if strings.Contains(said, "nothing was changed") {
			referred = remediesIn(said)
		}
		m.checkNothingSilent()
	}
	for _, l := range m.unpublished() {
		m.t.Fatalf("silent: status --check passes, and the remote lacks %q", l.text)
	}
}

// takeRemedy runs a command, having allowed what a person who runs it has decided to publish. It returns what that printed.
func (m *machine) takeRemedy(elsewhere *world, command string) (said string) {
	words := strings.Fields(command)
	run := func(command string) result {
		r := elsewhere.run("", "sh", "-c", command)
		said = strings.TrimSpace(r.stdout + r.stderr)
		m.tell("person: %s (exit %d)\n%s", command, r.status, said)
		return r
	}
	switch {
	case slices.Contains(words, "git") || slices.Contains(words, "safe-push"):
		m.allow(func(*line) bool { return true })
		m.personRuns(func() {
			if confirm := confirmation.FindString(run(command).stdout); confirm != "" {
				run(confirm)
			}
			m.finishGitsWork()
			m.noteLapses()
		})
		m.acceptRemote()
	default:
		if slices.Contains(words, "commit-turn") {
			m.keepBothSides(byPerson)
			m.allow(func(l *line) bool { return slices.Contains(words, l.file) || slices.Contains(words, "--all") })
		}
		if slices.Contains(words, "--all") || slices.Contains(words, "keep") {
			m.allow(func(l *line) bool { return l.author != byPerson })
		}
		m.watch(func() { run(command) })
		// resolve takes unpushed commits apart, which leaves nothing of a line that one added and the next took out.
		if slices.Contains(words, "resolve") {
			m.noteLapses()
		}
	}
	return said
}

func (m *machine) allow(chosen func(*line) bool) {
	for _, l := range m.lines {
		l.allowed = l.allowed || chosen(l)
	}
}

// acceptRemote lets stand what a person has chosen to put back on the remote.
func (m *machine) acceptRemote() {
	now := m.server()
	for branch, tip := range now.branches {
		delete(m.removedBranches, branch)
		for id := range now.under(tip) {
			delete(m.removedCommits[branch], id)
		}
	}
}

// finishGitsWork settles the conflicts of a rebase or merge that a remedy has started, as git then tells a person to.
func (m *machine) finishGitsWork() {
	for range mostRemedies {
		if m.git("ls-files", "--unmerged") == "" {
			return
		}
		m.keepBothSides(byPerson)
		m.shell(byPerson, "git add -u; git rebase --continue || git merge --continue || git cherry-pick --continue")
	}
}
