package task

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A remote seldom changes its default branch, so its answer stands for long. A guess only spares a turn end a second timeout.
const (
	answerStands = time.Hour
	guessStands  = time.Minute
)

// BaseRemote names the remote that has the base. It is empty if there is none, and a configured one may not exist.
// In a fork that is the one that gh has marked, or else that the default branch tracks.
func BaseRemote(config git.Config, configured string) string {
	if configured != "" {
		return configured
	}
	candidates := []string{"forgejo"}
	for _, remote := range config.Remotes() {
		if config.Get("remote."+remote+".gh-resolved") == "base" {
			candidates = append(candidates, remote)
		}
	}
	for _, branch := range []string{config.Get("hermes-git.base-branch"), "main", "master", "trunk", "develop", config.Get("init.defaultbranch")} {
		candidates = append(candidates, config.Get("branch."+branch+".remote"))
	}
	for _, remote := range candidates {
		if config.RemoteURL(remote) != "" {
			return remote
		}
	}
	return config.DefaultRemote()
}

func (w *Watcher) baseRemote(ctx context.Context) (string, error) {
	config, err := w.Tree.Config(ctx)
	if remote := BaseRemote(config, w.BaseRemote); config.RemoteURL(remote) != "" {
		return remote, err
	}
	return config.DefaultRemote(), err
}

// Default finds the base: the configured one, or else the remote's default branch. It has no Remote in a repository that has none.
func (w *Watcher) Default(ctx context.Context) (ledger.Base, error) {
	remote, err := w.baseRemote(ctx)
	if err != nil || w.BaseBranch != "" {
		return ledger.Base{Remote: remote, Branch: w.BaseBranch}, err
	}
	l, err := w.Tree.Store.Read(ctx)
	if err != nil {
		return ledger.Base{}, err
	}
	if known := l.Flow.Default; known.Remote == remote && known.Branch != "" && time.Now().Before(l.Flow.Until) {
		return known, nil
	}
	return w.AskDefault(ctx)
}

// AskDefault finds the remote's present default branch, and records it.
func (w *Watcher) AskDefault(ctx context.Context) (base ledger.Base, err error) {
	base.Remote, err = w.baseRemote(ctx)
	if err != nil {
		return base, err
	}
	if base.Remote != "" {
		limited, end := w.Reporter.Step(ctx, w.Timeout, "asking "+base.Remote+" for its default branch")
		base.Branch, _ = w.Tree.Repo.DefaultBranch(limited, base.Remote)
		end()
	}
	ctx, stands := context.WithoutCancel(ctx), answerStands
	if base.Branch == "" {
		base.Branch, stands = w.GuessDefault(ctx, base.Remote), guessStands
	}
	return base, w.Tree.Update(ctx, func(l *ledger.Ledger) { l.Flow.Default, l.Flow.Until = base, time.Now().Add(stands) })
}

// GuessDefault serves where no remote answers, or the remote is empty.
func (w *Watcher) GuessDefault(ctx context.Context, remote string) string {
	if l, err := w.Tree.Store.Read(ctx); err == nil && l.Flow.Default.Remote == remote && l.Flow.Default.Branch != "" {
		return l.Flow.Default.Branch
	}
	if branch, ok := strings.CutPrefix(w.Tree.Repo.RemoteHead(ctx, remote), "refs/remotes/"+remote+"/"); ok {
		return branch
	}
	head, _ := w.Tree.Repo.Head(ctx)
	if main, _ := w.Tree.Repo.Resolve(ctx, git.BranchRef("main")); main != "" || head.Branch == "main" {
		return "main"
	}
	return "master"
}

// Successor returns the record of a task that starts from what is checked out. Its target is the branch that it leaves if the
// remote has that, and else the base. After a task it is that one's target, unless the two can be stacked.
func (w *Watcher) Successor(ctx context.Context, from Current) (ledger.Task, error) {
	switch {
	case from.IsParked, from.IsTask && from.Merged != "":
		return w.onTopOf(from.Base)
	case from.IsTask && from.Pushed == "":
		return ledger.Task{Base: from.Base, Parent: from.Parent, Inherited: from.Inherited}, nil
	case from.IsTask:
		to, _, err := w.Planner.Target(ctx, from.Head.Branch)
		next := ledger.Task{Base: from.Base, Parent: ledger.Path(from.Head.Branch), Inherited: from.Inherited}
		// A pull request cannot target a branch of a fork.
		if w.Branches.PRFlow && !from.Over() && to.Remote == from.Base.Remote {
			next.Base.Branch = from.Head.Branch
		}
		return next, err
	}
	remote, err := w.baseRemote(ctx)
	if err != nil {
		return ledger.Task{}, err
	}
	if left := (ledger.Base{Remote: remote, Branch: from.Head.Branch}); left.Remote != "" && left.Branch != "" {
		if tip, err := w.Tip(ctx, left); err != nil || tip != "" {
			return ledger.Task{Base: left}, err
		}
	}
	base, err := w.Default(ctx)
	return ledger.Task{Base: base}, err
}

// onTopOf is a task that starts at its target's tip. It is stacked if that is a task itself.
func (w *Watcher) onTopOf(target ledger.Base) (ledger.Task, error) {
	next := ledger.Task{Base: target}
	_, isTask, err := w.Tree.Tasks.Get(target.Branch)
	if isTask {
		next.Parent = ledger.Path(target.Branch)
	}
	return next, err
}

// IsShared reports whether a target is a branch on which work starts a task.
func (w *Watcher) IsShared(ctx context.Context, target ledger.Base) (bool, error) {
	if w.Branches.WhyClosed(target.Branch) != "" {
		return true, nil
	}
	base, err := w.Default(ctx)
	return base == target, err
}

// Tip returns a base's commit as last fetched, or the local one if it has no remote.
func (w *Watcher) Tip(ctx context.Context, base ledger.Base) (git.ID, error) {
	config, err := w.Tree.Config(ctx)
	if err != nil || base.Branch == "" {
		return "", err
	}
	if base.Remote == "" {
		return w.Tree.Repo.Resolve(ctx, git.BranchRef(base.Branch))
	}
	return w.Tree.Repo.Resolve(ctx, config.RemoteBranch(base.Remote, base.Branch).Tracking)
}

// FetchBase returns the base that it fetched. A task that is merged gives way to its own
// target, and a branch that the remote has removed to the default one.
func (w *Watcher) FetchBase(ctx context.Context, base ledger.Base) (ledger.Base, error) {
	config, err := w.Tree.Config(ctx)
	if err != nil || base.Remote == "" {
		return base, err
	}
	if base, err = w.pastMerged(ctx, base); err != nil {
		return base, err
	}
	if _, _, err = w.Fetcher.FetchBase(ctx, config, base.Remote, base.Branch); !errors.Is(err, git.ErrNoRemoteBranch) {
		return base, err
	}
	heir, _, err := w.Fetcher.FetchBase(ctx, config, base.Remote, w.BaseBranch)
	return ledger.Base{Remote: base.Remote, Branch: cmp.Or(heir.Branch, base.Branch)}, err
}

func (w *Watcher) pastMerged(ctx context.Context, base ledger.Base) (ledger.Base, error) {
	for range maxStack {
		target, err := w.On(ctx, base.Branch)
		if err != nil || !target.IsTask || target.Merged == "" {
			return base, err
		}
		base = target.Base
	}
	return base, nil
}
