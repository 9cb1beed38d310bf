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
		render.Notes(styled(os.Stderr), styled(os.Stderr), result)
		return err
	}
	if idle != "" && !g.JSON && !slices.ContainsFunc(result.Worktrees, func(r *porcelain.Report) bool { return len(r.Notes) > 0 }) {
		fmt.Println(idle)
	}
	return g.print(os.Stdout, result)
}

func (g *globals) print(news *os.File, result porcelain.Result) error {
	if !g.JSON {
		render.Notes(styled(news), styled(os.Stderr), result)
	} else if err := render.JSON(os.Stdout, result); err != nil {
		return err
	}
	return needsPersonIf(result.NeedsPerson())
}

func needsPersonIf(needed bool) error {
	if needed {
		return needsPerson
	}
	return nil
}
