package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A crashScene is a finished turn, beside a person's staged and unstaged lines, that is about to be published.
type crashScene struct {
	name    string
	prepare func(*world)
	// status is that of the flush after the turn end.
	status int
	// byHand ends the turn with commit-turn, not with a hook.
	byHand bool
}

var crashScenes = []crashScene{
	{"plain", func(*world) {}, 0, false},
	{"by hand", func(*world) {}, 0, true},
	{"replay", func(w *world) { w.teammatePushes("theirs.txt", "theirs\n") }, 0, false},
	{"guard", func(w *world) { w.protect("") }, 1, false},
	{"replay and guard", func(w *world) { w.teammatePushes("theirs.txt", "theirs\n"); w.protect("") }, 1, false},
}

// TestCrashAtEveryStep kills the worker just before, and just after, each git process of a turn end.
func TestCrashAtEveryStep(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, scene := range crashScenes {
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			w := newShop(t, t.TempDir())
			end := scene.upToTurnEnd(w)
			saved := filepath.Join(t.TempDir(), "saved")
			copyTree(w, w.root, saved)

			steps := finishAndKill(w, end, 0, "")
			want := scene.flushAndDescribe(w)
			if steps < 10 || !strings.Contains(want, "+agent") {
				t.Fatalf("the undisturbed turn end took %d steps, and left:\n%s", steps, want)
			}
			for step := 1; step <= steps; step++ {
				for _, when := range []string{"before", "after"} {
					must(t, os.RemoveAll(w.root))
					copyTree(w.at("/"), saved, w.root)
					if reached := finishAndKill(w, end, step, when); reached < step {
						t.Fatalf("the worker was to die at step %d, but reached %d", step, reached)
					}
					if got := scene.flushAndDescribe(w); got != want {
						t.Fatalf("after a kill %s git %s\ngot:\n%s\nwant:\n%s", when, w.read(filepath.Join(w.root, "last")), got, want)
					}
				}
			}
		})
	}
}

func copyTree(w *world, from, to string) {
	if r := w.run("", "cp", "-Rp", from, to); r.status != 0 {
		w.t.Fatalf("%s", r.stderr)
	}
}

// upToTurnEnd returns the function that ends the turn.
func (s crashScene) upToTurnEnd(w *world) (end func(*world)) {
	w.edit("app.py", "line 3", "staged by a person")
	w.git("add", "app.py")
	w.edit("app.py", "line 10", "typed by a person")
	const command = "rm lib.py && echo new >new.txt"
	if s.byHand {
		w.expect(0, "sync-read", "--session=s")
		w.edit("app.py", "line 30", "agent")
		w.run("", "sh", "-c", command)
		end = func(w *world) { w.run("", "hermes-git", "commit-turn", "--session=s", "-m", "By hand") }
	} else {
		a := newAgent(w, "a")
		a.begin()
		a.edit("app.py", "line 30", "agent")
		a.shell(command)
		end = func(w *world) { a.world = w; a.finish() }
	}
	s.prepare(w)
	w.wrapGit(`[ -n "$KILL" ] || exec "$git" "$@"
set -C; step=1; until true >"$TMPDIR/step-$step"; do step=$((step + 1)); done 2>/dev/null # Some run side by side.
case "$KILL" in
"before $step") echo "$*" >"$TMPDIR/last"; kill -9 $PPID; exit 1 ;;
"after $step") echo "$*" >"$TMPDIR/last"; "$git" "$@"; kill -9 $PPID; exit 1 ;;
esac`)
	return end
}

// finishAndKill returns how many git processes the turn end started.
func finishAndKill(w *world, end func(*world), step int, when string) int {
	end(w.at(w.dir, "KILL="+when+" "+strconv.Itoa(step), "GIT_HOOK_HOOK_BUDGET_S=300"))
	steps, err := filepath.Glob(filepath.Join(w.root, "step-*"))
	must(w.t, err)
	return len(steps)
}

// flushAndDescribe leaves out commit ids, which depend on the time.
func (s crashScene) flushAndDescribe(w *world) string {
	w.expect(s.status, "flush")
	state := w.run("", "sh", "-c", `
for dir in . "$1"; do git -C "$dir" log --format=%B --patch --unified=0 main -- | grep -v '^+line'; done
git diff-files --name-only; git status --short; git diff --cached --unified=0; git diff --unified=0
find .git "$1" -name '*.lock' -not -path '*/hermes-git/*'; ls .git/hermes-git/scratch`, "sh", w.remote().dir)
	return fmt.Sprint(state.stdout, w.held())
}

// TestFlushWaitsForAnOrphanedCommit covers a kill while git itself goes on.
func TestFlushWaitsForAnOrphanedCommit(t *testing.T) {
	t.Parallel()
	w := newShop(t, t.TempDir())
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
