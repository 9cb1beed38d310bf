package test

import (
	"slices"
	"strings"
	"testing"
)

func TestTasksFollowTheirRequests(t *testing.T) {
	t.Parallel()
	w := newShop(t)
	w.env, w.awaitsWorkers = append(w.env, "GIT_HOOK_FLOW=pr", "GIT_HOOK_PULL_TIMEOUT_S=300"), true
	forge, stop := startPullServer(w)
	defer stop()
	change := func(number int, how func(*pullRecord)) {
		forge.each(func(p *pullRecord) {
			if p.number == number {
				how(p)
			}
		})
	}
	a := newAgent(w, "claude/a")
	a.task("Add a", "a.txt", "a\n")
	w.expect(0, "propose", "child")
	a.task("Add b", "b.txt", "b\n")
	if base := forge.latest("child").base; base != "agent/add-a" {
		t.Fatalf("the child targets %q", base)
	}

	// The child is retargeted once the parent's merge is seen, although it is not checked out.
	w.expect(0, "next")
	w.merge("agent/add-a", "squash")
	change(1, func(p *pullRecord) { p.closed, p.merged = true, w.git("rev-parse", "agent/add-a") })
	listed := w.expect(0, "task", "list").stdout
	if base := forge.latest("child").base; base != "main" || !strings.HasPrefix(listed, "child  #2  draft  Add b") || strings.Count(listed, "\n") != 1 {
		t.Fatalf("the child targets %q, and the list is:\n%s", base, listed)
	}

	// Only the push finds that its request is closed. The commit is a turn's again once that is reopened.
	w.expect(0, "task", "switch", "#2")
	change(2, func(p *pullRecord) { p.closed = true })
	a.task("Add c", "c.txt", "while it was closed\n")
	mustHave(t, w.expect(1, "status", "--check").stdout, "is closed", "hermes-git next")
	w.expect(0, "next")
	if w.remote().everReceived("while it was closed") {
		t.Fatal("a closed task got a push")
	}
	change(2, func(p *pullRecord) { p.closed = false })
	w.expect(0, "task", "switch", "child")
	w.expect(0, "flush")

	// Another clone finds the task by its number.
	other := w.cloneOf(w.remote(), w.project("other"))
	other.expect(0, "task", "switch", "2")
	newAgent(other, "claude/b").task("Add d", "d.txt", "d\n")
	if got := w.remote().proposed("child"); !slices.Equal(got, []string{"b.txt", "c.txt", "d.txt"}) || len(forge.pulls) != 2 {
		t.Errorf("the child proposes %q, among %d requests", got, len(forge.pulls))
	}
}
