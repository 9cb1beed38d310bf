package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/doctor"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

type initCmd struct {
	Flow *porcelain.Flow `enum:"direct, pr" placeholder:"FLOW" help:"direct pushes each turn to the branch that is checked out. pr gives each task a branch and a pull request."`
}

func (initCmd) Help() string {
	return manual.Help("It runs install for every agent that is found, enables this worktree, sets its flow, and runs doctor. "+
		"Where no flow is set, it picks pr if someone else has one of the last 20 commits. Run again, it changes nothing.",
		"hermes-git init", "hermes-git init --flow pr")
}

// initPlan is all that init would change.
type initPlan struct {
	hosts []hostPlan
	// failures are the agents whose settings cannot be changed.
	failures []error
	// repo is nil if there is no worktree to enable.
	repo    *git.Repo
	enables bool
	// flow is empty if it stays as it is. Unless a person chose it, flowReason says why it was picked.
	flow       porcelain.Flow
	flowReason string
}

func (c initCmd) Run(ctx context.Context, a *app) error {
	plan, err := c.plan(ctx, a)
	if err != nil {
		return err
	}
	if err := plan.decide(ctx, a); err != nil {
		return err
	}
	outcome, err := plan.apply(ctx, a)
	if err != nil {
		return err
	}
	reloaded, err := a.openLeniently()
	if err != nil {
		return err
	}
	return plan.report(ctx, reloaded.app, outcome)
}

func (c initCmd) plan(ctx context.Context, a *app) (plan initPlan, err error) {
	everywhere := installCmd{}
	plan.hosts, plan.failures = everywhere.plans(a, everywhere.found(a))
	repo, found := a.settings.Options.Git.Discover(filters.RealPath(a.dir))
	// A root covers all that is under it, so a home that is a repository would enable every project.
	if !found || repo.Top == filters.RealPath(a.settings.Home) {
		if c.Flow != nil {
			return plan, errors.New("a flow belongs to a project, and this is none\nhint: run init in its worktree")
		}
		return plan, nil
	}
	if err := a.mayEnable(repo.Top); err != nil {
		return plan, err
	}
	plan.repo, plan.enables = repo, a.settings.ChangesRoots(repo.Top, true)
	present, err := a.here.Value("flow")
	switch {
	case err != nil:
	case c.Flow != nil && (present.IsDefault() || present.Text != string(*c.Flow)):
		plan.flow = *c.Flow
	case present.IsDefault():
		plan.flow, plan.flowReason, err = pickFlow(ctx, a)
	}
	return plan, err
}

func pickFlow(ctx context.Context, a *app) (flow porcelain.Flow, reason string, err error) {
	other, err := a.engine.OtherAuthor(ctx, a.dir)
	flow, reason = porcelain.DirectFlow, "nobody else has committed here lately"
	if other != "" {
		flow, reason = porcelain.PRFlow, render.Name(other)+" commits here too"
	}
	if err != nil || a.JSON || !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return flow, reason, err
	}
	fmt.Printf("Which flow should this repository use? The default is %s, since %s.\n", flow, reason)
	for _, choice := range flows {
		fmt.Printf("  %-7s %s\n", choice, describeFlow(choice))
	}
	for answers := bufio.NewScanner(os.Stdin); ; {
		if fmt.Printf("Flow [%s]: ", flow); !answers.Scan() {
			return "", "", errors.New("there was no answer, so nothing was changed\nhint: hermes-git init --flow " + string(flow))
		}
		switch answer := porcelain.Flow(strings.ToLower(strings.TrimSpace(answers.Text()))); {
		case answer == "":
			return flow, "", nil
		case slices.Contains(flows, answer):
			return answer, "", nil
		}
	}
}

var flows = []porcelain.Flow{porcelain.DirectFlow, porcelain.PRFlow}

func describeFlow(flow porcelain.Flow) string {
	if flow == porcelain.PRFlow {
		return "each task gets a branch and a pull request"
	}
	return "each turn is pushed to the branch that is checked out"
}

// decide leaves any change to a person.
func (p initPlan) decide(ctx context.Context, a *app) error {
	var effects []string
	for _, host := range p.hosts {
		if len(host.changes.Files()) > 0 {
			effects = append(effects, "set up "+host.target.Host)
		}
	}
	if p.enables {
		effects = append(effects, "have agents' turns in "+render.Name(p.repo.Top)+" committed and pushed")
	}
	if p.flow != "" {
		effects = append(effects, "set the flow to "+string(p.flow))
	}
	if len(effects) == 0 {
		return nil
	}
	return a.engine.Decide(ctx, a.dir, porcelain.Decision{Verb: "init", Command: "init", Effect: strings.Join(effects, ", and "), Covers: effects})
}

// apply sets the flow before it enables, so that no running agent's turn goes out by the wrong one.
func (p initPlan) apply(ctx context.Context, a *app) (*setupOutcome, error) {
	outcome := &setupOutcome{Changed: []string{}}
	if p.flow != "" {
		if err := a.settings.SetFor(ctx, p.repo, settings.Change{Name: "flow", Text: string(p.flow)}); err != nil {
			return nil, err
		}
	}
	if p.enables {
		if err := a.settings.SetEnabled(p.repo.Top, true); err != nil {
			return nil, err
		}
		outcome.Changed = append(outcome.Changed, a.settings.File)
	}
	for _, host := range p.hosts {
		outcome.Hosts = append(outcome.Hosts, host.target.Host)
		if len(host.changes.Files()) == 0 {
			continue
		}
		if err := (placeFlags{}).apply(host.changes, host.target, outcome); err != nil {
			return nil, err
		}
		outcome.next = append(outcome.next, host.next...)
	}
	return outcome, nil
}

// report says how things now stand, with whatever doctor finds wrong.
func (p initPlan) report(ctx context.Context, a *app, outcome *setupOutcome) error {
	checks, err := a.diagnose(ctx)
	if err != nil {
		return err
	}
	checks = slices.DeleteFunc(checks, func(check porcelain.Diagnosis) bool {
		isExpected := p.repo == nil && (check.Name == doctor.RootsCheck || check.Name == porcelain.WorktreeCheck)
		return check.Level == porcelain.OK || isExpected
	})
	outcome.Roots, outcome.Problems = a.settings.Options.Scope.Roots, checks
	if len(outcome.Hosts) > 0 {
		outcome.say("Agents:  %s", strings.Join(outcome.Hosts, ", "))
	}
	if p.repo == nil {
		outcome.say("Nothing was enabled, since this is not a project's worktree.")
		outcome.next = append(outcome.next, "In each project that agents should sync, run: hermes-git init")
	} else {
		p.describeWorktree(a, outcome)
	}
	return outcome.print(a, p.failures)
}

func (p initPlan) describeWorktree(a *app, outcome *setupOutcome) {
	outcome.Flow = a.here.Options.Flow
	outcome.say("Enabled: %s", render.Name(p.repo.Top))
	outcome.say("Flow:    %s, so %s", outcome.Flow, describeFlow(outcome.Flow))
	if p.flowReason != "" {
		other := flows[1-slices.Index(flows, p.flow)]
		outcome.say("         It was picked because %s. To change it, run: hermes-git config flow %s", p.flowReason, other)
	}
	if p.flow != "" && p.flow != outcome.Flow {
		outcome.say("warning: GIT_HOOK_FLOW is set in the environment, which wins")
	}
	a.warnOfOverriddenRoots(outcome)
}
