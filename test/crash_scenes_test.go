package test

import "strings"

var crashScenes = []crashScene{
	{name: "turn end", prepare: turnEndAfter()},
	{name: "replay", prepare: turnEndAfter(teammatePushes)},
	{name: "guard", prepare: turnEndAfter(mainIsProtected)},
	{name: "replay and guard", prepare: turnEndAfter(teammatePushes, mainIsProtected)},
	{name: "turn end in the background", prepare: turnEndAfter(workInBackground)},
	{name: "replay and guard in the background", prepare: turnEndAfter(workInBackground, teammatePushes, mainIsProtected)},
	{name: "start of a task in the background", prepare: inPRFlow(turnEndAfter(workInBackground))},
	{name: "allow", mayTakeBack: true, prepare: verbAfter([]string{"allow", "notes.md"}, falseAlarmIsHeld)},
	{name: "commit-turn", prepare: verbAfter([]string{"commit-turn", "--session=s", "-m", "By hand"}, workByHand)},
	{name: "undo of an unpushed turn", mayTakeBack: true, prepare: verbAfter([]string{"undo"}, pushesAreOff, turnLands)},
	{name: "undo of a pushed turn", mayTakeBack: true, prepare: verbAfter([]string{"undo"}, turnLands)},
	{name: "undo below HEAD", mayTakeBack: true, prepare: undoOfAnOlderTurn},
	{name: "restore", mayTakeBack: true, prepare: verbAfter([]string{"restore", "last"}, turnWrecks)},
	{name: "propose", mayTakeBack: true, prepare: verbAfter([]string{"propose", "topic"}, mainIsProtected, turnLands)},
	{name: "propose with commits", mayTakeBack: true, prepare: verbAfter([]string{"propose", "topic"}, mainIsProtected, agentCommits)},
	{name: "start of a task", prepare: inPRFlow(turnEndAfter())},
	{name: "start of a task below a person's commit", prepare: inPRFlow(turnEndAfter(), personCommits)},
	{name: "merge that the turn end finds", prepare: inPRFlow(turnEndAfter(taskIsMerged), taskLands)},
	{name: "merge that a pull finds", mayTakeBack: true, prepare: inPRFlow(verbAfter([]string{"sync-read"}, taskLands, taskIsMerged))},
	{name: "next", mayTakeBack: true, prepare: inPRFlow(verbAfter([]string{"next"}, taskLands, teammatePushes))},
	{name: "resolve", mayTakeBack: true, prepare: verbAfter([]string{"resolve"}, overtakenIn("app.py"))},
	{name: "restore of a resolve", mayTakeBack: true, prepare: verbAfter([]string{"restore", "last"}, overtakenIn("new.txt"), conflictIsBroughtIn)},
	{name: "resolve with markers", mayTakeBack: true, prepare: verbAfter([]string{"resolve"}, overtakenIn("new.txt"))},
	{name: "merge of a target", mayTakeBack: true, prepare: inPRFlow(verbAfter([]string{"resolve"}, taskLands, teammatePushes))},
	{name: "merge of a target with markers", mayTakeBack: true, prepare: inPRFlow(verbAfter([]string{"resolve"}, taskLands, targetClashes))},
	{name: "turn end that settles a merge", prepare: inPRFlow(turnEndAfter(agentSettles), taskLands, targetClashes, conflictIsBroughtIn)},
	{name: "rename of a task that lost its name", prepare: inPRFlow(turnEndAfter(nameIsTaken), taskStaysLocal)},
	{name: "pull", mayTakeBack: true, prepare: verbAfter([]string{"sync-read"}, dirtyPullsAreOn, teammatePushes)},
}

// verbAfter is a scene in which things happen, and then someone runs hermes-git.
func verbAfter(args []string, events ...func(*world)) func(*world) func(*world) {
	return func(w *world) func(*world) {
		for _, happen := range events {
			happen(w)
		}
		return func(w *world) { w.run("", "hermes-git", args...) }
	}
}

const removeAndAdd = "rm lib.py && echo new >new.txt"

// turnEndAfter is a scene in which an agent works, things happen, and then its turn ends.
func turnEndAfter(events ...func(*world)) func(*world) func(*world) {
	return func(w *world) func(*world) {
		a := newAgent(w, "a")
		a.begin()
		a.edit("app.py", "line 30", "agent")
		a.shell(removeAndAdd)
		for _, happen := range events {
			happen(w)
		}
		return func(w *world) { a.world = w; a.finish() }
	}
}

func teammatePushes(w *world)  { w.teammatePushes("theirs.txt", "theirs\n") }
func mainIsProtected(w *world) { w.protect("") }
func pushesAreOff(w *world)    { w.env = append(w.env, "GIT_HOOK_PUSH=off") }
func dirtyPullsAreOn(w *world) { w.env = append(w.env, "GIT_HOOK_PULL_DIRTY=on") }

// overtakenIn leaves a turn's commit unpushed, since a teammate has added a line to a file that is in use here.
func overtakenIn(file string) func(*world) {
	return func(w *world) {
		a := newAgent(w, "a")
		a.begin()
		a.shell(removeAndAdd)
		w.teammatePushes(file, w.run("", "git", "show", "HEAD:"+file).stdout+"theirs\n")
		a.finish()
	}
}

func workByHand(w *world) {
	w.expect(0, "sync-read", "--session=s")
	w.edit("app.py", "line 30", "agent")
	w.run("", "sh", "-c", removeAndAdd)
}

func turnLands(w *world) { wholeTurn(w, removeAndAdd) }

func falseAlarmIsHeld(w *world) { wholeTurn(w, "echo "+madeUpToken()+" >notes.md") }

func conflictIsBroughtIn(w *world) { w.expect(1, "resolve") }

func turnWrecks(w *world) { wholeTurn(w, "git reset -q --hard && "+removeAndAdd) }

func undoOfAnOlderTurn(w *world) func(*world) {
	pushesAreOff(w)
	turnLands(w)
	older := strings.TrimSpace(w.run("", "hermes-git", "turns", "--ids").stdout)
	return verbAfter([]string{"undo", older}, taskLands)(w)
}

func agentCommits(w *world) {
	wholeTurn(w, "echo new >new.txt && git add new.txt && git commit -qm 'By the agent' new.txt")
}

func wholeTurn(w *world, command string) {
	a := newAgent(w, "a")
	a.begin()
	a.shell(command)
	a.finish()
}

// inPRFlow turns that flow on, lets things happen, and then sets a scene.
func inPRFlow(scene func(*world) func(*world), events ...func(*world)) func(*world) func(*world) {
	return func(w *world) func(*world) {
		w.expect(0, "config", "flow", "pr")
		for _, happen := range events {
			happen(w)
		}
		return scene(w)
	}
}

func taskLands(w *world) { wholeTurn(w, "echo task >task.txt") }

func targetClashes(w *world) { w.teammatePushes("task.txt", "theirs\n") }

func agentSettles(w *world) { newAgent(w, "a").write("task.txt", "both\n") }

func taskStaysLocal(w *world) { taskLands(w.at(w.dir, "GIT_HOOK_PUSH=off")) }

func nameIsTaken(w *world) {
	teammatePushes(w)
	w.remote().git("branch", "agent/update-task-txt", "main")
}

func taskIsMerged(w *world) {
	w.merge("agent/update-task-txt", "squash")
	w.remote().git("branch", "-D", "agent/update-task-txt")
}

func personCommits(w *world) {
	w.write("mine.txt", "mine\n")
	w.git("add", "mine.txt")
	w.git("commit", "-qm", "By a person", "mine.txt")
}
