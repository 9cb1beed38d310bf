package main

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/doctor"
	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
)

type statusCmd struct {
	Check bool `help:"Exit 1 if anything needs a person."`
}

func (statusCmd) Help() string {
	return manual.Help("It also shows the branch, unfinished work and the last push failure. Outside a worktree it covers all that hermes-git has worked in.",
		"hermes-git status", "hermes-git status --check --json")
}

func (c statusCmd) Run(ctx context.Context, a *app) error {
	statuses, err := a.engine.Status(ctx, a.dir)
	if err != nil {
		return err
	}
	fails := c.Check && slices.ContainsFunc(statuses, func(s porcelain.Status) bool { return s.NeedsPerson })
	return a.emit(map[string]any{"worktrees": statuses}, fails, func() { render.Status(styled(os.Stdout), statuses, time.Now()) })
}

type doctorCmd struct{}

func (doctorCmd) Help() string {
	return manual.Help("It checks git, your identity, the settings, each agent's hooks, the remote, stale locks and stuck work, and exits 1 unless all that it finds are warnings.",
		"hermes-git doctor")
}

func (doctorCmd) Run(ctx context.Context, a lenientApp) error {
	checks, err := a.diagnose(ctx)
	if err != nil {
		return err
	}
	verdict := struct {
		OK     bool                  `json:"ok"`
		Checks []porcelain.Diagnosis `json:"checks"`
	}{isHealthy(checks), checks}
	return a.emit(verdict, !verdict.OK, func() { render.Checks(styled(os.Stdout), checks) })
}

func (a *app) diagnose(ctx context.Context) ([]porcelain.Diagnosis, error) {
	binary, err := calledAs()
	if err != nil {
		return nil, err
	}
	project, _ := a.top(a.dir)
	// Hooks have no terminal, so the remote is tried without one.
	options := a.settings.Options
	options.Git.Interactive = false
	return slices.Concat(
		doctor.Settings(a.here),
		doctor.Hosts(hostEnv(a.settings, a.dir), install.Options{Binary: binary, NoSecret: a.settings.WebhookSecret == ""}, project, options.StateDir),
		porcelain.New(options).Diagnose(ctx, a.dir),
	), nil
}

func isHealthy(checks []porcelain.Diagnosis) bool {
	return !slices.ContainsFunc(checks, func(check porcelain.Diagnosis) bool { return check.Level == porcelain.Failure })
}
