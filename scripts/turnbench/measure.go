package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// usualCalls are 12 reads, 5 edits and 3 commands, which change 8 files.
func (w *world) usualCalls(t *tally) *agent {
	a := w.beginTurn(t)
	for n, call := range "rrrrerrecrrerrecrrec" {
		switch call {
		case 'r':
			a.read(sourceFile(n))
		case 'e':
			a.edit(sourceFile(25 + n))
		case 'c':
			a.command(func() { w.write(fmt.Sprintf("out%d.txt", n), a.session) })
		}
	}
	return a
}

func (w *world) usualTurn(t *tally) time.Duration {
	a := w.usualCalls(t)
	a.finish()
	w.checkPublished(8)
	return a.spent
}

// baselineTurn is the git work of a tool that runs `git status` around every call of the usual turn.
func (w *world) baselineTurn() time.Duration {
	var names string
	for n := range 8 {
		names += " " + sourceFile(50+n)
		w.write(sourceFile(50+n), time.Now().String())
	}
	return w.git(slices.Concat(
		[]string{"pull --ff-only"}, slices.Repeat([]string{"status --porcelain -z -uall"}, 25), slices.Repeat([]string{"rev-parse HEAD"}, 9),
		[]string{"add" + names, "commit -m update" + names, "push"},
	)...)
}

func measureTurns(b bench) {
	fmt.Println("| files | empty program", hookColumns, "turn | baseline | speed | MB, read | MB, any |")
	for _, files := range []int{1_000, 10_000, 100_000} {
		w := b.newWorld(files)
		w.usualTurn(&tally{})
		var t tally
		var turns, baselines, empty samples
		for range b.runs {
			baselines, turns = append(baselines, w.baselineTurn()), append(turns, w.usualTurn(&t))
			for range 10 {
				empty = append(empty, w.run(nil, b.emptyProgram).time)
			}
		}
		fmt.Printf("| %d | %.1f %s %.0f | %.0f | %.2f | %.0f | %.0f |\n", files, empty.median(), t.row(),
			turns.median(), baselines.median(), baselines.median()/turns.median(),
			t.megabytes[readHook], max(slices.Max(t.megabytes[:]), w.turnEndMemory()))
		check(os.RemoveAll(w.home))
	}
}

// turnEndMemory ends a turn by hand, because nobody can wait for a hook's worker.
func (w *world) turnEndMemory() float64 {
	w.run(nil, w.binary, "sync-read")
	w.write(sourceFile(0), "by hand\n")
	defer w.checkPublished(1)
	return w.run(nil, w.binary, "commit-turn").megabytes
}

func measureHistory(b bench) {
	const sessions, fullLog = 1000, 4 << 20
	fresh, old := b.newWorld(1000), b.newWorld(1000)
	old.usualTurn(&tally{})
	for range sessions {
		old.beginTurn(&tally{}).finish()
	}
	state := filepath.Join(old.home, ".local/state/hermes-git")
	line := string(must(os.ReadFile(filepath.Join(state, "log.jsonl"))))
	for _, name := range []string{"log.jsonl", "log.1.jsonl"} {
		check(os.WriteFile(filepath.Join(state, name), []byte(strings.Repeat(line, fullLog*99/100/len(line))), 0o600))
	}
	var tallies [2]tally
	for range b.runs {
		fresh.usualTurn(&tallies[0])
		old.usualTurn(&tallies[1])
	}
	fmt.Println("| state", hookColumns)
	for i, name := range []string{"new", fmt.Sprint(sessions, " past sessions, and a full log")} {
		fmt.Println("|", name, tallies[i].row())
	}
}

func measureBulk(b bench) {
	const files = 5000
	var turns, plain samples
	for range b.runs {
		ours, theirs := b.newWorld(1000), b.newWorld(1000)
		a := ours.beginTurn(&tally{})
		a.command(func() { ours.generate(files) })
		a.finish()
		ours.checkPublished(files)
		theirs.generate(files)
		turns, plain = append(turns, a.spent), append(plain, theirs.git("add -A", "commit -qm update", "push -q"))
	}
	fmt.Println("| new files | turn | git add, commit and push | ratio |")
	fmt.Printf("| %d | %.0f | %.0f | %.2f |\n", files, turns.median(), plain.median(), turns.median()/plain.median())
}

// measureHeld leaves a turn that is too large to commit in the ledger.
func measureHeld(b bench) {
	const files = 10_500
	w := b.newWorld(1000)
	a := w.beginTurn(&tally{})
	a.command(func() { w.generate(files) })
	a.finish()
	var t tally
	for range b.runs {
		w.usualCalls(&t).finish()
		w.checkLastCommit(8)
	}
	fmt.Printf("| state %s\n| %d files held %s\n", hookColumns, files, t.row())
}
