package main

import (
	"fmt"
)

// measureHeld leaves a turn that is too large to commit in the ledger.
func measureHeld(b bench) {
	held := [...]int{0, 10_500, 50_000}
	var worlds [len(held)]*world
	for i, files := range held {
		w := b.newWorld(1000)
		a := w.beginTurn(&tally{})
		a.command(func() { w.generate(files) })
		a.finish()
		w.usualTurn(&tally{})
		worlds[i] = w
	}
	var tallies [len(held)]tally
	var turns [len(held)]samples
	for range b.runs {
		for i, w := range worlds {
			turns[i] = append(turns[i], w.usualTurn(&tallies[i]))
		}
	}
	fmt.Print(header("| files held " + hookColumns + " turn | speed |"))
	for i, files := range held {
		fmt.Printf("| %d %s %.0f | %s |\n", files, tallies[i].row(), turns[i].median(), speed(turns[i], turns[0]))
	}
}

// measureLongTurn edits one file after another in a single turn.
func measureLongTurn(b bench) {
	const edits, stretch = 1500, 50
	w := b.newWorld(edits)
	a := w.beginTurn(&tally{})
	fmt.Print(header("| edits | each hook |"))
	for n := range edits {
		a.edit(sourceFile(n))
		if done := n + 1; done == stretch || done%500 == 0 {
			hooks := a.times[editHook]
			fmt.Printf("| %d to %d | %.1f |\n", done-stretch+1, done, hooks[len(hooks)-2*stretch:].median())
		}
	}
	a.finish()
	w.checkPublished(edits)
}
