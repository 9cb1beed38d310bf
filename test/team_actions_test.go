package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// What happens in the worktrees.

// beginTurn gives few subjects, so that tasks compete for names. Something may happen on the remote after the turn's fetch.
func (m *team) beginTurn(a *agent) {
	a.answer = "Commit: " + choose(m, "Fix the tests", "Add a line", fmt.Sprint("Work on ", m.lines))
	m.watch(func() {
		a.begin()
		a.beginCall(a.dialect.read, object{a.pathArgument: a.path(sharedFile)})
	})
	m.tell("%s: begins on %q", a.session, a.git("branch", "--show-current"))
	choose(m, func() {}, func() {}, func() {}, m.someoneMerges, m.targetMoves)()
}

func (m *team) agentWrites(a *agent) {
	file, content, line := m.addLine(a.world, a.session)
	a.write(file, content)
	m.finished = append(m.finished, line)
	m.tell("%s: writes %q in %s", a.session, line, file)
}

func (m *team) endTurn(a *agent) {
	m.watch(a.finish)
	m.tell("%s: finishes\n%s", a.session, a.shown)
	a.shown = ""
}

func (m *team) agentWorks() {
	a := m.someAgent()
	m.beginTurn(a)
	m.agentWrites(a)
	m.endTurn(a)
}

func (m *team) agentCommits() {
	a := m.someAgent()
	m.beginTurn(a)
	if a.git("branch", "--show-current") != "" {
		m.lines++
		line := fmt.Sprintf("%s wrote %d.", a.session, m.lines)
		a.shell(fmt.Sprintf("echo '%s' >%[2]d.txt && git add %[2]d.txt && git commit -qm 'Commit %[2]d' %[2]d.txt", line, m.lines))
		m.finished = append(m.finished, line)
		m.tell("%s: commits %q", a.session, line)
	}
	m.endTurn(a)
}

func (m *team) someKillPoint() killPoint {
	return killPoint{choose(m, "before", "after"), 1 + m.random.IntN(45)}
}

func (m *team) tellKill() {
	if _, last := m.takeKillReport(); last != "" {
		m.tell("  (killed at git %s)", last)
		m.tally.kills++
	}
}

func (m *team) agentIsKilled() {
	a := m.someAgent()
	m.beginTurn(a)
	m.agentWrites(a)
	at, hookDied := m.someKillPoint(), false
	a.deliver = func(payload object) {
		data, err := json.Marshal(payload)
		must(m.t, err)
		hookDied = a.doomed(at).run(string(data), "hermes-git", "hook", a.host).status != 0
	}
	m.endTurn(a)
	a.deliver = nil
	if m.tellKill(); hookDied {
		m.endTurn(a)
	}
}

func (m *team) verb(a *agent, args ...string) {
	w := a.world
	if mayBeKilled := args[0] != "flush" && m.random.IntN(4) == 0; mayBeKilled {
		w = w.doomed(m.someKillPoint())
	}
	m.watch(func() {
		r := w.run("", "hermes-git", args...)
		m.tell("%s: %s (exit %d)\n%s", a.session, strings.Join(args, " "), r.status, strings.TrimSpace(r.stdout+r.stderr))
	})
	m.tellKill()
}

func (m *team) personGoesOn()   { m.verb(m.someAgent(), "next") }
func (m *team) personStacks()   { m.verb(m.someAgent(), "propose") }
func (m *team) personResolves() { m.verb(m.someAgent(), "resolve") }

func (m *team) personSwitches() {
	if branches := slices.Sorted(maps.Keys(branchesOf(m.origin))); len(branches) > 1 {
		m.verb(m.someAgent(), "task", "switch", choose(m, branches...))
	}
}

// personMakesBranch is what a manager of worktrees does, in one that has nothing waiting.
func (m *team) personMakesBranch() {
	a := m.someAgent()
	if a.run("", "hermes-git", "status", "--check").status == 0 {
		m.lines++
		a.git("fetch", "-q")
		a.git("switch", "-qc", fmt.Sprint("card-", m.lines), "origin/main")
		m.tell("%s: a person makes card-%d", a.session, m.lines)
	}
}

// What others do to the remote.

func (m *team) someOpenTask() (branch string, found bool) {
	if open := m.openTasks(); len(open) > 0 {
		return choose(m, open...), true
	}
	return "", false
}

// asOthers runs git commands on a branch, and gives the remote the outcome unless they clash.
func (m *team) asOthers(branch, commands string) bool {
	m.others.git("fetch", "-q", "--prune")
	m.others.git("switch", "-qf", "--detach", "origin/"+branch)
	if m.others.at(m.others.dir, "GIT_COMMITTER_NAME=Other").run("", "sh", "-ec", commands).status != 0 {
		m.others.run("", "sh", "-c", "git rebase --abort; git cherry-pick --abort; git reset -q --hard")
		return false
	}
	m.others.git("push", "-qf", "origin", "HEAD:refs/heads/"+branch)
	return true
}

func (m *team) othersCommit(branch, author string) {
	m.asOthers(branch, "true")
	file, content, line := m.addLine(m.others, author)
	m.asOthers(branch, fmt.Sprintf("printf %%s '%s' >%s; git add -A; git commit -qm 'By a %s'", content, file, author))
	m.tell("%s: pushes %q in %s to %s", author, line, file, branch)
}

func (m *team) targetMoves() { m.othersCommit("main", "teammate") }

func (m *team) reviewerCommits() {
	if branch, found := m.someOpenTask(); found {
		m.othersCommit(branch, "reviewer")
	}
}

// isStacked is true of a branch that shares commits with another task's, which are not in main.
func (m *team) isStacked(branch string) bool {
	own := m.origin.git("rev-list", branch, "--not", "main")
	return own != m.origin.git("rev-list", branch, "--not", "--exclude="+branch, "--branches")
}

func (m *team) hasMerges(target, branch string) bool {
	return m.origin.git("rev-list", "--merges", target+".."+branch) != ""
}

func (m *team) reviewerRebases() {
	branch, found := m.someOpenTask()
	if found && !m.isStacked(branch) && !m.hasMerges("main", branch) && m.asOthers(branch, "git rebase -q origin/main") {
		m.tell("reviewer: rebases %s", branch)
	}
}

// targetOf is empty for a task that nobody would merge now: one with no request, one whose target is over, or one on top of another.
func (m *team) targetOf(branch string) string {
	if m.forge != nil {
		if request := m.forge.latest(branch); request.closed || m.over[request.base] != "" {
			return ""
		}
		return m.forge.latest(branch).base
	}
	own := strings.Fields(m.origin.git("rev-list", "main.."+branch))
	for _, other := range m.openTasks() {
		theirs := strings.Fields(m.origin.git("rev-list", "main.."+other))
		if shares := slices.ContainsFunc(theirs, func(id string) bool { return slices.Contains(own, id) }); other != branch && shares && !m.contains(other, branch) {
			return ""
		}
	}
	return "main"
}

func (m *team) someoneMerges() {
	branch, found := m.someOpenTask()
	if !found {
		return
	}
	target, how, tip := m.targetOf(branch), choose(m, "merge", "squash", "rebase"), branchesOf(m.origin)[branch]
	if target == "" || branchesOf(m.origin)[target] == "" || m.contains(target, tip) || how == "rebase" && m.hasMerges(target, branch) {
		return
	}
	if !m.asOthers(target, map[string]string{
		"merge":  "git merge -q --no-ff --no-edit " + tip,
		"squash": "git merge -q --squash " + tip + "; git commit -qm Squashed",
		"rebase": "git cherry-pick HEAD.." + tip,
	}[how]) {
		return
	}
	m.tell("forge: merges %s into %s by %s", branch, target, how)
	m.end(branch, choose(m, true, false), func(p *pullRecord) {
		if p.branch == branch {
			p.closed, p.merged = true, tip
		}
	}, func(child *pullRecord) { child.base = target })
}

// end changes the open requests, and where the branch is deleted, those that target it.
func (m *team) end(branch string, deletes bool, change, changeChild func(*pullRecord)) {
	m.over[branch] = branchesOf(m.origin)[branch]
	if m.forge != nil {
		m.forge.each(func(p *pullRecord) {
			if !p.closed {
				change(p)
			}
			if deletes && !p.closed && p.base == branch {
				changeChild(p)
			}
		})
	}
	if deletes {
		m.origin.git("branch", "-qD", branch)
		m.tell("forge: deletes %s", branch)
	}
}

// someoneCloses can only delete the branch where there is no forge.
func (m *team) someoneCloses() {
	branch, found := m.someOpenTask()
	if !found || m.forge != nil && m.forge.latest(branch).number == 0 {
		return
	}
	m.tell("forge: closes %s", branch)
	m.closed[branch] = true
	for _, line := range linesAt(m.origin, branch) {
		m.abandoned[line] = true
	}
	m.end(branch, m.forge == nil || choose(m, true, false), func(p *pullRecord) { p.closed = p.branch == branch }, func(child *pullRecord) { child.base = "main" })
}

func (m *team) someoneReopens() {
	if m.forge == nil {
		return
	}
	for _, branch := range slices.Sorted(maps.Keys(m.closed)) {
		if request := m.forge.latest(branch); request.closed && request.merged == "" && branchesOf(m.origin)[branch] == m.over[branch] {
			m.forge.each(func(p *pullRecord) { p.closed = p.closed && p.number != request.number })
			delete(m.over, branch)
			m.tell("forge: reopens %s", branch)
			return
		}
	}
}
