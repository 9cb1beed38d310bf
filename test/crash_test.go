package test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var killEvery = flag.Int("kill-every", 9, "the crash test kills a verb at every so many of its git processes")

// A crashScene is a verb that changes the repository, about to run beside a person's staged and unstaged lines in app.py.
// To add a verb, add a scene to crashScenes.
type crashScene struct {
	name string
	// prepare sets the scene, and returns what is to be killed.
	prepare func(*world) (verb func(*world))
	// mayTakeBack is true if flush may leave things as if the verb had never run. A finished turn must always go on.
	mayTakeBack bool
}

// TestCrashAtEveryStep kills each verb just before, and just after, each git process that it starts, given -kill-every=1.
// After a gc, a flush must then lead to the same state as it does after an undisturbed run, or after none.
func TestCrashAtEveryStep(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, scene := range crashScenes {
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			scene.killAtEveryStep(t)
		})
	}
}

func (s crashScene) killAtEveryStep(t *testing.T) {
	w := newShop(t)
	w.edit("app.py", "line 3", "staged by a person")
	w.git("add", "app.py")
	w.edit("app.py", "line 10", "typed by a person")
	verb := s.prepare(w)
	saved := filepath.Join(t.TempDir(), "saved")
	w.running.Wait()
	copyTree(w, w.root, saved)
	startOver := func() {
		w.running.Wait()
		must(t, os.RemoveAll(w.root))
		copyTree(w.at("/"), saved, w.root)
		w.run("", "git", "update-index", "-q", "--refresh") // The copies have new inodes.
	}

	untouched := flushAndDescribe(w)
	startOver()
	verb(w.doomed(killPoint{}))
	steps, _ := w.takeKillReport()
	allowed := []string{flushAndDescribe(w)}
	if steps < 2 || allowed[0] == untouched {
		t.Fatalf("undisturbed, it started %d git processes and left:\n%s", steps, allowed[0])
	}
	if s.mayTakeBack {
		allowed = append(allowed, untouched)
	}
	// Counted from the end, where the verbs change things.
	for step := steps; step > 0; step -= *killEvery {
		for _, when := range []string{"before", "after"} {
			startOver()
			verb(w.doomed(killPoint{when, step}))
			reached, last := w.takeKillReport()
			if last == "" {
				t.Fatalf("it was to die at step %d, but reached %d", step, reached)
			}
			w.running.Wait()
			w.git("prune", "--expire=now")
			if got := flushAndDescribe(w); !slices.Contains(allowed, got) {
				t.Fatalf("after a kill %s git %s\ngot:\n%s\nwant:\n%s", when, last, got, strings.Join(allowed, "\nor:\n"))
			}
			if onlyReads.MatchString(last) {
				break
			}
		}
	}
}

// A kill after one of these leaves the same state as a kill before it.
var onlyReads = regexp.MustCompile(`^(-c \S+ )*(cat-file|check-\w+|config -z|diff-\w+|for-each-ref|log|ls-\w+|merge-base|rev-\w+|status) `)

func copyTree(w *world, from, to string) {
	if r := w.run("", "cp", "-Rp", from, to); r.status != 0 {
		w.t.Fatalf("%s", r.stderr)
	}
}

// Commit ids depend on the time, and a call by hand gets a random session and turn.
var changesWithEachRun = regexp.MustCompile(`\b[0-9a-f]{7,64}\b|cli/\w{8,}|Agent-Turn: \w+`)

// flushAndDescribe returns every branch's history here and on the remote, what is uncommitted and held, and what is left lying about.
func flushAndDescribe(w *world) string {
	flush := w.run("", "hermes-git", "flush")
	state := w.run("", "sh", "-c", `
for dir in . "$1"; do
	for branch in $(git -C "$dir" for-each-ref --format='%(refname)' refs/heads); do
		echo "$branch"; git -C "$dir" log --format=%B --patch --unified=0 "$branch" -- | grep -v '^+line'
	done
done
git diff-files --name-only; git branch --show-current; git status --short; git diff --cached --unified=0; git diff --unified=0
git for-each-ref 'refs/hermes-git/moving*'; find .git "$1" -name '*.lock' -not -path '*/hermes-git/*' -not -name maintenance.lock; ls .git/hermes-git/scratch`, "sh", w.remote().dir)
	return fmt.Sprintf("flush exits %d\n%s%s", flush.status, changesWithEachRun.ReplaceAllString(state.stdout, "ID"), w.held())
}

// TestFlushWaitsForAnOrphanedCommit covers a kill while git itself goes on.
func TestFlushWaitsForAnOrphanedCommit(t *testing.T) {
	t.Parallel()
	w := newShop(t)
	w.wrapGit(`case "$*" in *" commit --quiet"*) [ -e "$TMPDIR/killed" ] || { touch "$TMPDIR/killed"; kill -9 $PPID; sleep 1; } ;; esac`)
	a := newAgent(w, "a")
	a.begin()
	a.write("a.txt", "a\n")
	a.finish()
	w.expect(0, "flush")
	if got := w.remote().git("log", "--format=%s") + w.git("status", "--short"); got != "update a.txt\nfirst" {
		t.Errorf("got %q", got)
	}
}
