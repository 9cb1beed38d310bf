package test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

var oracleRuns = flag.Uint64("oracles", 3, "on how many seeds, from -seed on, each verb is compared with git")

// A duel is a random history on which one of our verbs and one of git's must agree. Every third is in a sparse checkout.
type duel struct {
	*world
	random *rand.Rand
	// script is what has happened, for a failure's message.
	script []string
}

func forEachDuel(t *testing.T, play func(*duel)) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*oracleRuns; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			d := &duel{world: newShop(t), random: rand.New(rand.NewPCG(seed, 0))}
			defer func() { t.Log(strings.Join(d.script, "\n")) }()
			d.sh(`git rm -q app.py lib.py; for dir in in out; do mkdir $dir; echo stays >$dir/.keep
				for name in a b c; do seq -f "$dir/$name %g" 12 >$dir/$name; done; done; git add -A; git commit -qm files; git push -q`)
			if seed%3 == 0 {
				d.git("sparse-checkout", "set", "in")
			}
			play(d)
		})
	}
}

func (w *world) sh(script string) string {
	r := w.run("", "sh", "-ec", script)
	if r.status != 0 {
		w.t.Fatalf("%s: %s", script, r.stderr)
	}
	return strings.TrimSpace(r.stdout)
}

// change makes up a command that edits, renames, deletes, adds or changes the mode of a file that w has checked out.
func (d *duel) change(w *world) string {
	files := strings.Fields(w.sh(`for file in */*; do [ ! -f $file ] || echo $file; done`))
	file, fresh := files[d.random.IntN(len(files))], fmt.Sprint("n", len(d.script))
	edit := fmt.Sprintf("sed '%ds/$/ %s/' %s >../edited && cat ../edited >%[3]s", 1+d.random.IntN(12), fresh, file)
	other := filepath.Join(filepath.Dir(file), fresh)
	add := fmt.Sprintf("seq -f '%s %%g' 12 >%s", fresh, other)
	commands := []string{edit, edit, edit, edit, "mv " + file + " " + other, "mv " + file + " " + other, add, "rm " + file + "; " + add,
		fmt.Sprintf("if [ -x %s ]; then chmod -x %[1]s; else chmod +x %[1]s; fi", file)}
	command := commands[d.random.IntN(len(commands))]
	d.script = append(d.script, filepath.Base(w.dir)+": "+command)
	return command
}

// turns makes a few turns, and returns their commits.
func (d *duel) turns(env ...string) (commits []string) {
	for range 1 + d.random.IntN(3) {
		d.at(d.dir, env...).expect(0, "run", "--", "sh", "-c", d.change(d.world))
		commits = append(commits, d.git("rev-parse", "HEAD"))
	}
	return commits
}

// teammate pushes a few commits, and returns its clone, which has ours as "shop".
func (d *duel) teammate() *world {
	other := d.cloneOf(d.remote(), filepath.Join(d.root, "teammate"))
	for range 1 + d.random.IntN(3) {
		other.sh(d.change(other) + "; git add -A; git commit -qm theirs")
	}
	other.git("push", "-q")
	other.git("fetch", "-q", d.dir, "main:shop")
	return other
}

// files names the tree of all that is in the worktree, with what a sparse checkout leaves out.
func (w *world) files() string {
	return w.sh(`cp .git/index .git/all; export GIT_INDEX_FILE=.git/all; git add -A; git write-tree; rm .git/all`)
}

func (d *duel) same(what, got, want string) {
	if got != want {
		d.t.Fatalf("%s: got %q, want %q\n%s", what, got, want, d.run("", "hermes-git", "log").stdout)
	}
}

// agree runs a verb. It must publish the tree that git has arrived at, or change nothing where git has failed.
func (d *duel) agree(oracle *world, gitSucceeded bool, verb ...string) {
	tip, head := d.remote().git("rev-parse", "main"), d.git("rev-parse", "HEAD")
	if gitSucceeded {
		d.expect(0, verb...)
		tip = d.remote().git("rev-parse", "main")
		head = tip
		d.same("the published tree", d.remote().git("rev-parse", "main^{tree}"), oracle.git("rev-parse", "HEAD^{tree}"))
	} else {
		d.expect(1, verb...)
	}
	d.same("the tips", d.git("rev-parse", "HEAD")+d.remote().git("rev-parse", "main"), head+tip)
	d.same("what is uncommitted", d.git("status", "--short"), "")
}

func TestUndoAgreesWithGitRevert(t *testing.T) {
	forEachDuel(t, func(d *duel) {
		commits := d.turns()
		undone := d.random.IntN(len(commits))
		turn := strings.Fields(d.expect(0, "turns", "--ids").stdout)[len(commits)-1-undone]
		oracle := d.teammate()
		d.expect(0, "sync-read")
		d.expect(0, "commit-turn")
		d.agree(oracle, oracle.run("", "git", "revert", "--no-edit", commits[undone]).status == 0, "undo", turn)
	})
}

func TestReplayAgreesWithGitRebase(t *testing.T) {
	forEachDuel(t, func(d *duel) {
		d.turns("GIT_HOOK_PUSH=off")
		oracle := d.teammate()
		rebased := oracle.run("", "git", "rebase", "main", "shop").status == 0
		d.agree(oracle, rebased, "flush")
		if rebased {
			d.same("the history", d.git("log", "--format=%T %s"), oracle.git("log", "--format=%T %s"))
		}
	})
}

func TestResolveAgreesWithGitMerge(t *testing.T) {
	forEachDuel(t, func(d *duel) {
		d.turns("GIT_HOOK_PUSH=off")
		oracle := d.teammate()
		uncommitted := d.change(d.world)
		if strings.HasPrefix(uncommitted, "mv ") {
			uncommitted = "git " + uncommitted // To git, an untracked file is no rename.
		}
		d.sh(uncommitted)
		before, head := d.files(), d.git("rev-parse", "HEAD")
		oracle.git("fetch", "-q", d.dir, d.git("commit-tree", "-p", "HEAD", "-m", "all", before))
		merged := oracle.run("", "git", "merge", "--no-edit", "FETCH_HEAD").status == 0
		// Only a clash of two edits has all three versions, and can take markers.
		markable := oracle.sh(`git status --short | grep -v ^UU | grep -E '^(U|.U|AA|DD)' || true`) == ""
		d.run("", "hermes-git", "resolve")
		switch moved := d.run("", "git", "merge-base", "--is-ancestor", oracle.git("rev-parse", "origin/main"), "HEAD").status == 0; {
		case merged:
			d.same("the files", fmt.Sprint(moved, d.files()), fmt.Sprint(true, oracle.git("rev-parse", "HEAD^{tree}")))
		case markable:
			d.same("the files with markers", d.sh(`grep -l '^<<<<<<<' */* || true`), oracle.git("diff", "--name-only", "--diff-filter=U"))
		default:
			d.same("after a refusal", d.files()+d.git("rev-parse", "HEAD"), before+head)
		}
	})
}
