package porcelain

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// checkFlow tries the forge in the pr flow, and suggests that flow where the base is known to be protected.
func checkFlow(ctx context.Context, w *worktreeJob) (checks []Diagnosis) {
	base, err := w.tasks().Default(ctx)
	if err != nil || base.Remote == "" {
		return nil // The check of the remote has said so.
	}
	health := w.tasks().TryForge(ctx, base)
	if usesForge := w.opts.Flow == PRFlow || w.opts.Forge != "" || w.opts.ForgeURL != ""; usesForge && w.opts.Forge != "none" {
		checks = append(checks, forgeCheck(health, w.reporter.Hints))
	}
	if w.opts.Flow != PRFlow && (health.Protected || hasRefused(ctx, w, base.Branch)) {
		checks = append(checks, Diagnosis{"flow", phrase.Quote(base.Branch) + " is protected, so turns' work is held there; the pr flow gives each task a branch and a pull request",
			w.reporter.Hints.Command("config flow pr"), Warning})
	}
	return checks
}

func forgeCheck(health task.Health, hints phrase.Hints) Diagnosis {
	const byHand = ", so you open each pull request yourself"
	switch page := phrase.Quote(health.Site.Page()); {
	case !health.Known:
		return Diagnosis{"forge", "none is known for the remote" + byHand, "with hermes-git config, set forge to github, gitlab or gitea, and forge-url to the repository's web address", Warning}
	case errors.Is(health.Failure, ErrNoToken):
		return Diagnosis{"forge", "there is no token for " + page + byHand, phrase.OneLine(health.Failure.Error()), Warning}
	case health.Failure != nil:
		return Diagnosis{"forge", page + " cannot be used: " + phrase.ErrorText(health.Failure), "check the token, and the address in: " + hints.Command("config"), Failure}
	default:
		return Diagnosis{Name: "forge", Detail: page + " takes the token, which can read pull requests", Level: OK}
	}
}

// A refusal that is older than this says little about the rules of today.
const refusalAge = 7 * 24 * time.Hour

// hasRefused reports whether a branch is closed by a setting, or has lately turned a push away.
func hasRefused(ctx context.Context, w *worktreeJob, branch string) bool {
	if l, err := w.tree.Store.Read(ctx); err == nil && l.PushProblem != nil && protect.Class(l.PushProblem.Class) == protect.Protected && l.PushProblem.Branch == branch {
		return true
	}
	return w.branches().WhyClosed(branch) != "" || slices.ContainsFunc(w.state.SeenSince(time.Now().Add(-refusalAge)), func(s *ledger.Session) bool {
		return slices.ContainsFunc(s.Closed, func(closed ledger.ClosedBranch) bool {
			return closed.Branch == branch && string(closed.Worktree) == w.tree.Repo.Top
		})
	})
}
