package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// measureTimeline compares the usual turn with nothing kept, with a new timeline, and with a long one.
func measureTimeline(b bench) {
	const recorded = 10_000
	off, fresh, long := b.newWorld(1000), b.newWorld(1000), b.newWorld(1000)
	off.git("config hermes-git.keep-days 0")
	worlds := []*world{off, fresh, long}
	for _, w := range worlds {
		w.usualTurn(&tally{})
	}
	long.repeatRecord(recorded)
	var tallies [3]tally
	var turns, lists, listsCPU [3]samples
	for range b.runs {
		for i, w := range worlds {
			turns[i] = append(turns[i], w.usualTurn(&tallies[i]))
			list := w.run(nil, w.binary, "turns", "-n", "20")
			lists[i], listsCPU[i] = append(lists[i], list.time), append(listsCPU[i], list.cpu)
		}
	}
	fmt.Print(header("| timeline " + hookColumns + " turn | `turns -n 20` | its CPU time |"))
	for i, name := range []string{"off", "new", fmt.Sprint(recorded, " turns")} {
		fmt.Printf("| %s %s %.0f | %.0f | %.0f |\n", name, tallies[i].row(), turns[i].median(), lists[i].median(), listsCPU[i].median())
	}
}

// repeatRecord copies the only record, since making that many turns would take an hour.
func (w *world) repeatRecord(times int) {
	dir := filepath.Join(w.top, ".git/hermes-git/timeline")
	record := must(os.ReadFile(must(filepath.Glob(filepath.Join(dir, "turns/*")))[0]))
	var order strings.Builder
	for n := range times {
		id := fmt.Sprintf("t%07d", n)
		check(os.WriteFile(filepath.Join(dir, "turns", id+".jsonl"), record, 0o600))
		fmt.Fprintf(&order, "%s %d %d\n", id, time.Now().Add(time.Duration(n-times)*time.Minute).UnixNano(), len(record))
	}
	check(os.WriteFile(filepath.Join(dir, "order"), append([]byte(order.String()), must(os.ReadFile(filepath.Join(dir, "order")))...), 0o600))
	w.insist(strings.Count(w.run(nil, w.binary, "turns", "--ids").output, "\n") == times+1)
}
