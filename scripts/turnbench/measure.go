package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// usualCalls are 12 reads, 5 edits and 3 commands. Each edit changes a file, and each command makes a new one.
func (w *world) usualCalls(t *tally) *agent {
	a := w.beginTurn(t)
	for n, call := range "rrrrerrecrrerrecrrec" {
		switch call {
		case 'r':
			a.read(sourceFile(n))
		case 'e':
			a.edit(sourceFile(25 + n))
		case 'c':
			a.command(func() { w.write(fmt.Sprintf("src/0/3/out%d-%s.txt", n, a.session), fmt.Sprintln(n, a.session)) })
		}
	}
	return a
}

func (w *world) usualTurn(t *tally) time.Duration {
	a := w.usualCalls(t)
	a.finish()
	a.quit()
	w.checkLastCommit(8)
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
	totals := header("| files | turn | baseline | speed | peak MB, read hook | peak MB, any |")
	hooks := header("| files | an empty Go program " + hookColumns)
	for _, files := range b.sizes {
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
		totals += fmt.Sprintf("| %d | %.0f | %.0f | %s | %.0f | %.0f |\n", files, turns.median(), baselines.median(), speed(turns, baselines),
			t.megabytes[readHook], max(slices.Max(t.megabytes[:]), w.turnEndMemory()))
		hooks += fmt.Sprintf("| %d | %.1f %s\n", files, empty.median(), t.row())
		check(os.RemoveAll(w.home))
	}
	fmt.Print(totals, "\n", hooks)
}

// header starts a Markdown table.
func header(columns string) string {
	return columns + "\n" + strings.Repeat("|--:", strings.Count(columns, "|")-1) + "|\n"
}

func speed(ours, theirs samples) string {
	ratio := theirs.median() / ours.median()
	if ratio < 1 {
		return fmt.Sprintf("%.2f (slower)", ratio)
	}
	return fmt.Sprintf("%.1f", ratio)
}

func measureNetwork(b bench) {
	fmt.Print(header("| files | `GIT_HOOK_BACKGROUND` " + hookColumns + " turn | baseline | speed |"))
	for _, files := range b.sizes {
		w := b.newWorld(files)
		w.usualTurn(&tally{})
		w.slowDownRemote()
		values := [...]string{"off", "on"}
		var tallies [len(values)]tally
		var turns [len(values)]samples
		var baselines samples
		for range b.runs {
			baselines = append(baselines, w.baselineTurn())
			for i, value := range values {
				w.settings = []string{"GIT_HOOK_BACKGROUND=" + value}
				turns[i] = append(turns[i], w.usualTurn(&tallies[i]))
			}
		}
		for i, value := range values {
			fmt.Printf("| %d | %s %s %.0f | %.0f | %s |\n", files, value, tallies[i].row(), turns[i].median(), baselines.median(), speed(turns[i], baselines))
		}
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
	fmt.Print(header("| state " + hookColumns))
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
	fmt.Print(header("| new files | turn | git add, commit and push | speed |"))
	fmt.Printf("| %d | %.0f | %.0f | %s |\n", files, turns.median(), plain.median(), speed(turns, plain))
}
