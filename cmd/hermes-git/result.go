package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

// sync runs a verb by hand, and prints its result. If that has no notes, it prints idle.
func (g *globals) sync(idle string, verb func(*app) (porcelain.Result, error)) error {
	if nested() {
		return g.print(os.Stdout, porcelain.Result{Worktrees: []*porcelain.Report{}})
	}
	a, err := g.open()
	if err != nil {
		return err
	}
	result, err := verb(a)
	if err != nil {
		printAside(result)
		return err
	}
	if idle != "" && !g.JSON && !slices.ContainsFunc(result.Worktrees, func(r *porcelain.Report) bool { return len(r.Notes) > 0 }) {
		fmt.Println(idle)
	}
	return g.print(os.Stdout, result)
}

func (g *globals) print(news *os.File, result porcelain.Result) error {
	return g.emit(result, result.NeedsPerson(), func() { render.Notes(styled(news), styled(os.Stderr), result) })
}

// emit ends a command: it prints a value as JSON, or else has it printed as text, and returns the exit status.
func (g *globals) emit(value any, needsPerson bool, asText func()) error {
	if !g.JSON {
		asText()
	} else if err := render.JSON(os.Stdout, value); err != nil {
		return err
	}
	return needsPersonIf(needsPerson)
}

// printAside prints a result's notes where stdout has something else, or the verb has failed.
func printAside(result porcelain.Result) { render.Notes(styled(os.Stderr), styled(os.Stderr), result) }

func needsPersonIf(needed bool) error {
	if needed {
		return needsPerson
	}
	return nil
}
