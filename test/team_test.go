package test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"
)

var teamHistories = flag.Uint64("team-histories", 4, "how many histories of the pr flow are played, on one seed after another")

const stepsOfTeamHistory = 20

// A teamStep does nothing in a state that does not allow it. Its weight says how often it is drawn.
type teamStep struct {
	name   string
	weight int
	do     func(*team)
	seed   uint64
}

// Every history has the first two kinds of step, and most of the others.
var teamSteps = []teamStep{
	{name: "turn", weight: 10, do: (*team).agentWorks},
	{name: "merge", weight: 5, do: (*team).someoneMerges},
	{name: "kill", weight: 3, do: (*team).agentIsKilled},
	{name: "commit", weight: 1, do: (*team).agentCommits},
	{name: "next", weight: 2, do: (*team).personGoesOn},
	{name: "propose", weight: 3, do: (*team).personStacks},
	{name: "switch", weight: 2, do: (*team).personSwitches},
	{name: "branch", weight: 1, do: (*team).personMakesBranch},
	{name: "resolve", weight: 3, do: (*team).personResolves},
	{name: "close", weight: 2, do: (*team).someoneCloses},
	{name: "reopen", weight: 1, do: (*team).someoneReopens},
	{name: "review", weight: 2, do: (*team).reviewerCommits},
	{name: "rebase", weight: 1, do: (*team).reviewerRebases},
	{name: "teammate", weight: 3, do: (*team).targetMoves},
}

func drawTeamSteps(seed uint64) (steps []teamStep) {
	random := rand.New(rand.NewPCG(seed, 1))
	var drawn []teamStep
	for i, s := range teamSteps {
		if i < 2 || random.IntN(3) > 0 {
			drawn = append(drawn, slices.Repeat([]teamStep{s}, s.weight)...)
		}
	}
	for range stepsOfTeamHistory {
		s := drawn[random.IntN(len(drawn))]
		s.seed = random.Uint64()
		if !isLeftOut(s.name) {
			steps = append(steps, s)
		}
	}
	return steps
}

// TestTeam plays the pr flow in two worktrees and a second clone, while others merge, close, review and move the target.
// Nothing reaches a shared branch or a task that is over, merged work never returns, and following the hints always ends.
func TestTeam(t *testing.T) {
	playHistories(t, *teamHistories, func(seed uint64) (outcome, string) {
		o := playAndShrink(drawTeamSteps(seed), func(steps []teamStep) outcome { return playTeam(seed, steps) })
		return o, fmt.Sprintf("go test ./test -run 'TestTeam$' -seed=%d -team-histories=1", seed)
	})
}

func playTeam(seed uint64, steps []teamStep) (o outcome) {
	m := &team{}
	defer func() {
		failure := recover()
		raised, isFault := failure.(*fault)
		if failure != nil && !isFault {
			panic(failure)
		}
		o = outcome{raised, m.story, m.tally}
	}()
	root, err := os.MkdirTemp("", "team-")
	must(raisesFaults{}, err)
	defer os.RemoveAll(root)
	defer m.start(root, seed)()
	for _, s := range steps {
		m.random = rand.New(rand.NewPCG(s.seed, 0))
		s.do(m)
	}
	m.random = rand.New(rand.NewPCG(seed, 2))
	for _, a := range m.agents {
		m.followHints(a)
	}
	m.checkNothingStranded()
	return o
}

// TestWorktreesThatFinishAtOnce wants a branch and a pull request for each, although all have one subject.
func TestWorktreesThatFinishAtOnce(t *testing.T) {
	worktrees, _ := fleetSize(20)
	w := newShop(t)
	w.expect(0, "config", "flow", "pr")
	forge, stop := startPullServer(w)
	defer stop()
	var agents []*agent
	for n := range worktrees {
		dir := w.project(fmt.Sprint("tree", n))
		w.git("worktree", "add", "-q", "--detach", dir)
		a := newAgent(w.at(dir, "GIT_HOOK_PUSH_TIMEOUT_S=300", "GIT_HOOK_PULL_TIMEOUT_S=300", "GIT_HOOK_HOOK_BUDGET_S=300"), fmt.Sprint("claude/s", n))
		a.answer, agents = "Commit: Fix the tests", append(agents, a)
		a.begin()
		a.write(a.session+".txt", "mine\n")
	}
	var group sync.WaitGroup
	for _, a := range agents {
		group.Go(a.finish)
	}
	group.Wait()
	w.running.Wait()
	for _, a := range agents {
		branch := a.git("branch", "--show-current")
		if got := w.remote().proposed(branch); !slices.Equal(got, []string{a.session + ".txt"}) || forge.latest(branch).number == 0 {
			t.Errorf("%s proposes %q, in request %d:\n%s", branch, got, forge.latest(branch).number, a.shown)
		}
	}
	if len(forge.pulls) != worktrees {
		t.Errorf("%d requests, want %d", len(forge.pulls), worktrees)
	}
}
