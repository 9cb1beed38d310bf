package test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/test/forgetest"
)

// merge does to the remote what a forge's button does, past any protection. how is "merge", "squash" or "rebase".
func (w *world) merge(branch, how string) {
	dir, err := os.MkdirTemp(w.root, "button")
	must(w.t, err)
	button, theirs := w.cloneOf(w.remote(), dir), "origin/"+branch
	switch how {
	case "merge":
		button.git("merge", "-q", "--no-ff", "--no-edit", theirs)
	case "squash":
		button.git("merge", "-q", "--squash", theirs)
		button.git("commit", "-qm", "squashed")
	case "rebase":
		button.git("-c", "user.name=Button", "cherry-pick", "main.."+theirs)
	default:
		w.t.Fatalf("%q is no kind of merge", how)
	}
	w.remote().git("fetch", "-q", dir, "main:main")
}

func (w *world) reviewerPushes(branch, name, content string) {
	dir, err := os.MkdirTemp(w.root, "reviewer")
	must(w.t, err)
	reviewer := w.cloneOf(w.remote(), dir)
	reviewer.git("switch", "-q", branch)
	reviewer.write(name, content)
	reviewer.git("add", name)
	reviewer.git("commit", "-qm", "from a reviewer")
	reviewer.git("push", "-q")
}

// proposed lists the files that a pull request from one of this bare repository's branches would show.
func (w *world) proposed(branch string) []string {
	return w.paths("diff", "--name-only", "-z", "main..."+branch)
}

// opened lists the titles of a stand-in's pull requests.
func (f standIn) opened() string {
	var titles []string
	f.Do(func(s *forgetest.State) {
		for _, pull := range s.Pulls {
			titles = append(titles, pull.Title)
		}
	})
	return strings.Join(titles, ", ")
}

// task is a turn that reads, writes one file, and names its commit.
func (a *agent) task(subject, name, content string) {
	a.answer = "Commit: " + subject
	a.begin()
	a.beginCall(a.dialect.read, object{a.pathArgument: a.path(name)})
	a.write(name, content)
	a.finish()
}

func mustHave(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func TestAForgeThatFailsIsAskedAgain(t *testing.T) {
	t.Parallel()
	w, forge := shopWithStandIn(t, "github")
	w.expect(0, "config", "flow", "pr")
	forge.refuses(http.StatusBadGateway)
	a := newAgent(w, "claude/a")
	a.task("Add a", "a.txt", "a\n")
	mustHave(t, a.shown, "pushed to origin/agent/add-a", "could not be opened", "502", "/compare/main...agent/add-a")
	mustHave(t, w.expect(0, "status", "--check").stdout, "could not be opened")
	mustHave(t, w.expect(1, "doctor").stdout, "502")

	forge.refuses(0)
	a.begin()
	a.finish()
	a.task("Add b", "b.txt", "b\n")
	mustHave(t, a.shown, forge.Page+"/pull/1")
	mustHave(t, w.expect(0, "status", "--json").stdout, `"`+forge.Page+`/pull/1"`)
	if forge.opened() != "Add a" {
		t.Errorf("opened %q", forge.opened())
	}
	w.running.Wait()
	if found := w.run("", "grep", "-rl", forge.Token, w.root); found.status != 1 || strings.Contains(a.told+a.shown, forge.Token) {
		t.Errorf("the token was told or kept: %s%s", found.stdout, found.stderr)
	}
}

func TestOnlyTheForgeKnowsOfAMergeThatChangedTheWork(t *testing.T) {
	t.Parallel()
	w, forge := shopWithStandIn(t, "github")
	w.expect(0, "config", "flow", "pr")
	a := newAgent(w, "claude/a")
	a.task("Add a", "a.txt", "a\n")
	w.teammatePushes("a.txt", "a, reworded\n")
	forge.Do(func(s *forgetest.State) { s.Pulls[0].Merged = true })
	a.task("Add b", "b.txt", "b\n")
	if got := w.remote().proposed("agent/add-b"); !slices.Equal(got, []string{"b.txt"}) || w.read("a.txt") != "a, reworded\n" {
		t.Errorf("the second task has %q", got)
	}
}

func TestProposeOpensAPullRequestOnlyIfAsked(t *testing.T) {
	t.Parallel()
	w, forge := shopWithStandIn(t, "github")
	mustHave(t, w.run("", "hermes-git", "doctor").stdout, "takes the token", "hermes-git config flow pr")
	for _, name := range []string{"a", "b"} {
		w.git("switch", "-q", "main")
		w.write(name, name)
		w.expect(0, "commit-turn", "--no-push", "-m", "Add "+name, name)
		if name == "a" {
			mustHave(t, w.expect(0, "propose").stdout, "/compare/main...agent/add-a")
		}
	}
	forge.refuses(http.StatusForbidden)
	w.expect(1, "propose", "--pr")
	forge.refuses(0)
	mustHave(t, w.expect(0, "flush").stdout, forge.Page+"/pull/1")
	if forge.opened() != "Add b" {
		t.Errorf("opened %q", forge.opened())
	}
}

func TestWithNoTokenThePersonGetsALink(t *testing.T) {
	t.Parallel()
	w, forge := shopWithStandIn(t, "github")
	w.expect(0, "config", "flow", "pr")
	a := newAgent(w.at(w.dir, "GH_ENTERPRISE_TOKEN="), "claude/a")
	a.task("Add a", "a.txt", "a\n")
	a.task("Add b", "b.txt", "b\n")
	if strings.Count(a.shown, "/compare/main...agent/add-a") != 1 || forge.opened() != "" {
		t.Errorf("opened %q, and showed:\n%s", forge.opened(), a.shown)
	}
}
