package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/porcelain"
)

type soFarFlag struct {
	Message string `short:"m" placeholder:"TEXT" help:"In an agent's shell, the commit message for the turn so far."`
}

type taskWaitCmd struct {
	Timeout seconds `placeholder:"SECONDS" default:"100" help:"Give up after this long. A unit works too, as in 10m. Default: 100."`
	soFarFlag
}

// seconds is a duration whose unit may be left out.
type seconds time.Duration

func (s *seconds) UnmarshalText(text []byte) error {
	withUnit := string(text)
	if _, err := strconv.ParseFloat(withUnit, 64); err == nil {
		withUnit += "s"
	}
	duration, err := time.ParseDuration(withUnit)
	if err != nil || duration < 0 {
		return fmt.Errorf("%q is no number of seconds", text)
	}
	*s = seconds(duration)
	return nil
}

func (taskWaitCmd) Help() string {
	return manual.Help("In an agent's shell it first publishes the turn so far. It exits 1 on a failed check, a comment or a conflict, or when the time is up.",
		"hermes-git task wait -m 'Round totals half up'", "hermes-git task wait --timeout 20m && hermes-git task merge")
}

func (c taskWaitCmd) Run(ctx context.Context, g *globals) error {
	if nested() {
		return errNested
	}
	a, err := g.open()
	if err != nil {
		return err
	}
	return a.printTask(a.engine.WaitForTask(ctx, a.caller(), porcelain.WaitOptions{Timeout: time.Duration(c.Timeout), Message: c.Message}))
}

var errNested = errors.New("a git hook cannot wait for the push that it is holding up")

type taskReadyCmd struct {
	Title    string `placeholder:"TEXT" help:"The title."`
	BodyFile string `placeholder:"FILE" complete:"file" help:"The description, around the list of commits. - reads stdin."`
	soFarFlag
}

func (taskReadyCmd) Help() string {
	return manual.Help("In an agent's shell it first publishes the turn so far. It refuses while a turn's work is incomplete or unpushed.",
		"hermes-git task ready", "hermes-git task ready --title 'Round totals' --body-file - <notes.md")
}

func (c taskReadyCmd) Run(ctx context.Context, g *globals) error {
	return g.sync("", func(a *app) (porcelain.Result, error) {
		body, err := c.body(a)
		if err != nil {
			return porcelain.Result{}, fmt.Errorf("cannot read the description: %w", err)
		}
		return a.engine.MakeTaskReady(ctx, a.caller(), porcelain.Wording{Title: c.Title, Body: body}, c.Message)
	})
}

// No forge takes a longer description.
const longestBody = 1 << 20

func (c taskReadyCmd) body(a *app) (text *string, err error) {
	file := os.Stdin
	switch c.BodyFile {
	case "":
		return nil, nil
	case "-":
	default:
		if file, err = os.Open(a.path(c.BodyFile)); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, longestBody+1))
	if len(data) > longestBody {
		return nil, errors.New("it is larger than 1 MiB")
	}
	return new(string(data)), err
}

type taskMergeCmd struct {
	Method *porcelain.MergeMethod `placeholder:"METHOD" enum:"squash,merge,rebase" help:"One of squash, merge and rebase. Default: the first of them that the repository allows."`
}

func (taskMergeCmd) Help() string {
	return manual.Help("It merges exactly the pushed commit, or puts it in the merge queue. It refuses a draft, unpushed work, and a check that is failed or pending. An agent must ask first.",
		"hermes-git task merge", "hermes-git task merge --method rebase")
}

func (c taskMergeCmd) Run(ctx context.Context, g *globals) error {
	method := *cmp.Or(c.Method, new(porcelain.MergeMethod))
	return g.sync("", func(a *app) (porcelain.Result, error) { return a.engine.MergeTask(ctx, a.caller(), method) })
}
