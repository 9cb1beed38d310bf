package porcelain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// A lock older than this is more likely left over than in use.
const staleLockAge = time.Minute

// Diagnosis is the outcome of one health check.
type Diagnosis struct {
	Name string `json:"name"`
	// Detail says what was found, and Fix what to run if that is not OK.
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
	Level  Level  `json:"level"`
}

// WorktreeCheck is the name of the check that fails in a worktree that is not enabled.
const WorktreeCheck = "worktree"

// Level is how bad a Diagnosis's outcome is.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Failure Level = "failure"
)

// Diagnose checks git, and the worktree that holds dir or, outside any, all known ones.
func (e *Engine) Diagnose(ctx context.Context, dir string) []Diagnosis {
	version, err := e.opts.Git.Version(ctx)
	if err != nil {
		return []Diagnosis{{"git", phrase.OneLine(err.Error()), "install git 2.39 or later", Failure}}
	}
	checks := []Diagnosis{{Name: "git", Detail: "version " + version, Level: OK}}
	var major, minor int
	if _, _ = fmt.Sscanf(version, "%d.%d", &major, &minor); major < 2 || major == 2 && minor < 39 {
		checks[0] = Diagnosis{"git", "version " + version + " is too old", "install git 2.39 or later", Failure}
	}
	j, err := e.jobForStatus(ctx, dir)
	if err != nil {
		problem := phrase.ProblemOf(err)
		return append(checks, identityCheck("identity", e.opts.Git.CheckIdentity(ctx)), Diagnosis{WorktreeCheck, problem.Err.Error(), problem.Remedy, Failure})
	}
	if len(j.worktrees) == 0 {
		checks = append(checks, identityCheck("identity", e.opts.Git.CheckIdentity(ctx)))
	}
	for _, w := range j.worktrees {
		name := phrase.Quote(filepath.Base(w.tree.Repo.Top))
		checks = append(checks, identityCheck(name+": identity", w.tree.Repo.CheckIdentity(ctx)))
		for _, check := range slices.Concat(checkWork(ctx, w), checkHooksFolder(ctx, w), []Diagnosis{checkRemote(ctx, w)}, checkFlow(ctx, w)) {
			check.Name = name + ": " + check.Name
			checks = append(checks, check)
		}
	}
	return checks
}

func identityCheck(name string, err error) Diagnosis {
	if err != nil {
		return Diagnosis{name, "git has no name or email address to commit with", "set user.name and user.email with git config --global", Failure}
	}
	return Diagnosis{Name: name, Detail: "set", Level: OK}
}

func checkRemote(ctx context.Context, w *worktreeJob) Diagnosis {
	head, headErr := w.tree.Repo.Head(ctx)
	to, _, err := w.planner().Target(ctx, head.Branch)
	if err = errors.Join(headErr, err); err != nil {
		return Diagnosis{"remote", phrase.ErrorText(err), w.reporter.Hints.Shell("git status"), Failure}
	}
	if to.Remote == "" {
		return Diagnosis{"remote", "there is none, so commits stay local", "give git remote add a name, such as origin, and the repository's address", Warning}
	}
	ctx, end := w.reporter.Step(ctx, w.opts.PullTimeout, "trying "+to.Remote)
	defer end()
	if _, err := w.tree.Repo.DefaultBranch(ctx, to.Remote); err != nil {
		return Diagnosis{"remote", phrase.Quote(to.Remote) + " cannot be reached without a terminal: " + phrase.ErrorText(err), w.reporter.Hints.Shell("git ls-remote " + phrase.ShellWord(to.Remote)), Failure}
	}
	return Diagnosis{Name: "remote", Detail: phrase.Quote(to.Remote) + " answers", Level: OK}
}

// checkHooksFolder speaks up where git would skip the user's hooks in silence, as in a new worktree of a project with husky.
func checkHooksFolder(ctx context.Context, w *worktreeJob) []Diagnosis {
	if config, err := w.tree.Config(ctx); err != nil || config.Get("core.hookspath") == "" {
		return nil
	}
	folder, err := w.tree.Repo.HooksFolder(ctx)
	if _, statErr := os.Stat(folder); err != nil || statErr == nil {
		return nil
	}
	return []Diagnosis{{"git hooks", "core.hooksPath is " + phrase.Quote(folder) + ", which does not exist, so no git hook checks a commit",
		"run the project's set-up that makes it, such as npm install for husky; or remove core.hooksPath from git's configuration", Failure}}
}

func checkWork(ctx context.Context, w *worktreeJob) []Diagnosis {
	var checks []Diagnosis
	if _, err := w.status(ctx, nil); err != nil {
		return []Diagnosis{{"work", phrase.ErrorText(err), w.reporter.Hints.Command("status"), Failure}}
	}
	for _, problem := range w.reporter.Problems() {
		checks = append(checks, Diagnosis{"work", problem.What, cmp.Or(problem.Remedy, w.reporter.Hints.Command("status")), Failure})
	}
	if len(checks) == 0 {
		checks = append(checks, Diagnosis{Name: "work", Detail: "nothing is stuck", Level: OK})
	}
	for _, lock := range w.tree.Repo.Locks(w.reporter.Report.Branch) {
		level := Warning
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > staleLockAge {
			level = Failure
		}
		checks = append(checks, Diagnosis{"locks", phrase.Quote(lock) + " stops every commit", "if no git is running there: rm " + phrase.ShellWord(lock), level})
	}
	return checks
}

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
