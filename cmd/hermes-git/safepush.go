package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

type safePushCmd struct {
	Target   string `arg:"" optional:"" name:"dir" complete:"dir" help:"The repository. Default: GIT_HOOK_DEFAULT_TARGET, else the current one."`
	Message  string `short:"m" placeholder:"TEXT" help:"The commit message."`
	Confirm  string `placeholder:"ID" help:"Publish what the report with this id showed."`
	Override string `placeholder:"REASON" help:"With the confirmation, publish despite a BLOCKED verdict."`
	Format   string `enum:"text, json, markdown" default:"text" placeholder:"FORMAT" help:"One of ${enum}. Default: ${default}."`
}

func (safePushCmd) Help() string {
	return manual.Help("It takes all changes and unpushed commits of any repository. On a terminal it asks; otherwise it prints an id and exits 1.",
		"hermes-git safe-push -m 'Add the tax table'", "hermes-git safe-push --confirm 3fa81c07d2e4")
}

// safePushOutcome is what safe-push prints as JSON.
type safePushOutcome struct {
	porcelain.Review
	porcelain.Result
	// Refused says why a confirmation was not accepted.
	Refused string `json:"refused,omitempty"`
	// Elsewhere is the current repository, if it is not the target and has uncommitted changes.
	Elsewhere string `json:"uncommitted_elsewhere,omitempty"`
}

func (c safePushCmd) Run(ctx context.Context, g *globals) error {
	if nested() {
		return nil
	}
	g.JSON = g.JSON || c.Format == "json"
	a, err := g.open()
	if err != nil {
		return err
	}
	outcome, waiting, err := c.publish(ctx, a, a.path(cmp.Or(c.Target, a.settings.DefaultTarget)))
	if errors.Is(err, porcelain.ErrNotConfirmed) {
		// The new id comes only with a new report.
		outcome.Refused, outcome.Confirm = err.Error(), ""
	} else if err != nil {
		return err
	}
	if top, dirty := a.engine.Uncommitted(ctx, a.dir); dirty && top != string(outcome.Path) {
		outcome.Elsewhere = top
	}
	outcome.Worktrees = append([]*porcelain.Report{}, outcome.Worktrees...)
	return a.emit(outcome, waiting || outcome.Refused != "" || outcome.NeedsPerson(), func() {
		render.Notes(styled(os.Stdout), styled(os.Stderr), outcome.Result)
		if outcome.Refused != "" {
			styled(os.Stderr).Say("hermes-git: " + outcome.Refused)
		}
		if outcome.Elsewhere != "" {
			fmt.Printf("\nThe current repository, %s, has uncommitted changes too. They are no part of this.\n", newReport(c.Format).Code(outcome.Elsewhere))
		}
	})
}

func (c safePushCmd) publish(ctx context.Context, a *app, target string) (outcome safePushOutcome, waiting bool, err error) {
	if c.Confirm == "" {
		outcome.Review, err = a.engine.Review(ctx, target, c.Message)
		if err != nil {
			return outcome, false, err
		}
		if a.JSON || !c.present(outcome.Review) {
			return outcome, outcome.Confirm != "", nil
		}
		c.Confirm = outcome.Confirm
	}
	outcome.Review, outcome.Result, err = a.engine.SafePush(ctx, target, porcelain.Confirmation{ID: c.Confirm, Message: c.Message, Override: c.Override})
	return outcome, false, err
}

// present prints the report, and reports whether a person at the terminal has confirmed it.
func (c safePushCmd) present(review porcelain.Review) bool {
	report := newReport(c.Format)
	if review.Confirm == "" {
		fmt.Printf("%s has nothing to publish\n", report.Code(string(review.Path)))
		return false
	}
	report.Review(review)
	fmt.Println()
	needsOverride := review.Verdict == porcelain.Blocked && strings.TrimSpace(c.Override) == ""
	if isTerminal(os.Stdin) && isTerminal(os.Stdout) && !needsOverride {
		fmt.Print("Publish this? [y/N] ")
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		confirmed := slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
		if !confirmed {
			fmt.Println("Nothing was committed or pushed.")
		}
		return confirmed
	}
	argv := []string{"hermes-git", "safe-push", string(review.Path), "--confirm", review.Confirm}
	lead := "To publish exactly this, run"
	if needsOverride {
		lead = "Fix the findings; or, to publish them, add --override and your reason to"
	} else if review.Verdict == porcelain.Blocked {
		argv, lead = append(argv, "--override", c.Override), "Fix the findings; or, to publish them, run"
	}
	fmt.Printf("Nothing was committed or pushed. %s:\n\n    %s%s\n", lead, timeoutsGiven(), commandLine(argv))
	if !isTerminal(os.Stdout) {
		fmt.Println("\nAn agent must first show this report to the user, and end its turn.")
	}
	return false
}

// timeoutsGiven passes on the timeouts that this call's environment has lifted, since it is the next call that pushes.
func timeoutsGiven() (assignments string) {
	for _, name := range []string{"GIT_HOOK_PULL_TIMEOUT_S", "GIT_HOOK_PUSH_TIMEOUT_S"} {
		if seconds := os.Getenv(name); seconds != "" {
			assignments += name + "=" + commandLine([]string{seconds}) + " "
		}
	}
	return assignments
}
