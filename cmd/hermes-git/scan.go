package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain"
)

type scanCmd struct {
	Worktree bool     `xor:"what" help:"Read everything uncommitted, not only what is staged."`
	Range    *string  `xor:"what" placeholder:"A..B" help:"Read each commit of a range."`
	Format   string   `enum:"text, json, markdown, sarif" default:"text" placeholder:"FORMAT" help:"One of ${enum}. Default: ${default}."`
	FailOn   []string `placeholder:"CATEGORY" choices:"categories" help:"Exit 1 only for findings of these categories: ${categories}."`
}

func (scanCmd) Help() string {
	return manual.Help("It reads the staged changes of any repository, changes nothing, and exits 1 if a finding is not allowed.",
		"hermes-git scan --worktree", "hermes-git scan --range origin/main..HEAD --fail-on secret,secret-file")
}

func (c scanCmd) Run(ctx context.Context, a *app) error {
	opts, err := c.options(a)
	if err != nil {
		return err
	}
	report, err := a.engine.Scan(ctx, a.dir, opts)
	switch {
	case err != nil:
	case a.JSON || c.Format == "json":
		err = render.JSON(os.Stdout, report)
	case c.Format == "sarif":
		err = render.SARIF(os.Stdout, report, thisBuild().Version)
	default:
		newReport(c.Format).Scan(report)
		if report.Empty && !c.Worktree && c.Range == nil {
			styled(os.Stderr).Say("hint: nothing is staged; to read everything uncommitted, run: hermes-git scan --worktree")
		}
	}
	if err != nil {
		return err
	}
	return needsPersonIf(report.Verdict == porcelain.Blocked)
}

func (c scanCmd) options(a *app) (opts porcelain.ScanOptions, err error) {
	opts.Worktree = c.Worktree
	if c.Range != nil {
		// An unset variable in a CI script must not pass for a clean scan.
		opts.Range = *c.Range
		if strings.Trim(opts.Range, ". ") == "" {
			return opts, fmt.Errorf("the range %q names no commit\nhint: give two commits, as in --range origin/main..HEAD", opts.Range)
		}
	}
	for _, name := range c.FailOn {
		category := scan.Category(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(scan.Categories(), category) {
			return opts, fmt.Errorf("%q is no category\nhint: --fail-on takes any of %v", name, scan.Categories())
		}
		opts.FailOn = append(opts.FailOn, category)
	}
	// git gives its hooks the index of the commit in progress, by a path from the top of their worktree.
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		started, _ := os.Getwd()
		hookTop, _ := a.top(started)
		if scanned, _ := a.top(a.dir); scanned == hookTop {
			opts.IndexFile = filters.Absolute(hookTop, index)
			// git reads a missing index as an empty one.
			if _, err := os.Stat(opts.IndexFile); err != nil {
				return opts, fmt.Errorf("cannot read GIT_INDEX_FILE: %w\nhint: unset it to scan the worktree's own index", err)
			}
		}
	}
	return opts, nil
}

func newReport(format string) render.Report {
	return render.Report{Writer: styled(os.Stdout), Markdown: format == "markdown"}
}
