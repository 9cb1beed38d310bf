package test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var fullFleet = flag.Bool("fleet", false, "run 8 sessions and 16 clones, 10 turns each")

func fleetSize(full int) (agents, turns int) {
	if *fullFleet {
		return full, 10
	}
	return 4, 2
}

func TestFleetInOneWorktree(t *testing.T) {
	w := newShop(t)
	agents, turns := fleetSize(8)
	runFleet(t, w, agents, turns, func(int) *world { return w })
}

func TestFleetOfClones(t *testing.T) {
	w := newShop(t)
	agents, turns := fleetSize(16)
	runFleet(t, w, agents, turns, func(n int) *world { return w.cloneOf(w.remote(), w.project(fmt.Sprint("clone", n))) })
}

// runFleet wants every turn's file on the remote, in linear history, under its own session's trailer.
func runFleet(t *testing.T, w *world, agents, turns int, worktree func(n int) *world) {
	var group sync.WaitGroup
	start, slowest := time.Now(), make([]time.Duration, agents)
	for n := range agents {
		place := worktree(n)
		a := newAgent(place.at(place.dir, "GIT_HOOK_PUSH_TIMEOUT_S=300", "GIT_HOOK_HOOK_BUDGET_S=300"), fmt.Sprint("s", n))
		group.Go(func() {
			for turn := range turns {
				a.begin()
				a.write(fmt.Sprintf("%s/%d.txt", a.session, turn), "the same in every turn\n")
				ending := time.Now()
				a.finish()
				slowest[n] = max(slowest[n], time.Since(ending))
			}
		})
	}
	group.Wait()
	t.Logf("%d agents, %d turns each, in %.1f s; the slowest turn end took %.1f s", agents, turns, time.Since(start).Seconds(), slices.Max(slowest).Seconds())

	log := w.remote().git("log", "--min-parents=1", "--name-only", "--format=%x00%p %(trailers:key=Agent-Session,valueonly)")
	files := map[string]bool{}
	for _, commit := range strings.Split(log, "\x00")[1:] {
		fields := strings.Fields(commit)
		if len(fields) != 3 || !strings.HasPrefix("hermes/"+fields[2], fields[1]+"/") || files[fields[2]] {
			t.Fatalf("want one parent, one session and one new file of that session, got %q", fields)
		}
		files[fields[2]] = true
	}
	if len(files) != agents*turns {
		t.Errorf("%d turns reached the remote, want %d\n%s", len(files), agents*turns, w.at(w.root).expect(0, "status").stdout)
	}
}
