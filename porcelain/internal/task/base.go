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
func BaseRemote(config git.Config, configured string) string {
	if configured == "" && config.RemoteURL("forgejo") != "" {
		return "forgejo"
	}
	return cmp.Or(configured, config.DefaultRemote())
}

// Default finds the default branch. It has no Remote in a repository that has none.
func (w *Watcher) Default(ctx context.Context) (ledger.Base, error) {
	config, err := w.Tree.Config(ctx)
	if err != nil {
		return ledger.Base{}, err
	}
	base := ledger.Base{Remote: BaseRemote(config, w.BaseRemote), Branch: w.BaseBranch}
	if config.RemoteURL(base.Remote) == "" {
		base.Remote = config.DefaultRemote()
	}
	if base.Branch != "" {
		return base, nil
	}
	l, err := w.Tree.Store.Read(ctx)
	if err != nil {
		return base, err
	}
	var known string
	if l.Flow.Default.Remote == base.Remote {
		known = l.Flow.Default.Branch
	}
	if known != "" && time.Now().Before(l.Flow.Until) {
		return l.Flow.Default, nil
	}
	if base.Remote != "" {
		limited, end := w.Reporter.Step(ctx, w.Timeout, "asking "+base.Remote+" for its default branch")
		base.Branch, _ = w.Tree.Repo.DefaultBranch(limited, base.Remote)
		end()
	}
	ctx, stands := context.WithoutCancel(ctx), answerStands
	if base.Branch == "" {
		base.Branch, stands = cmp.Or(known, w.guessDefault(ctx, base.Remote)), guessStands
	}
	return base, w.Tree.Update(ctx, func(l *ledger.Ledger) { l.Flow.Default, l.Flow.Until = base, time.Now().Add(stands) })
}

// guessDefault serves where no remote answers, or the remote is empty.
func (w *Watcher) guessDefault(ctx context.Context, remote string) string {
	if branch, ok := strings.CutPrefix(w.Tree.Repo.RemoteHead(ctx, remote), "refs/remotes/"+remote+"/"); ok {
		return branch
	}
	head, _ := w.Tree.Repo.Head(ctx)
	if main, _ := w.Tree.Repo.Resolve(ctx, git.BranchRef("main")); main != "" || head.Branch == "main" {
		return "main"
	}
	return "master"
}

// BaseFor says where a new task's work belongs: on the branch that it leaves if the remote has that, else on the default one.
func (w *Watcher) BaseFor(ctx context.Context, from Current) (ledger.Base, error) {
	if from.IsTask || from.IsParked {
		return from.Base, nil
	}
	base, err := w.Default(ctx)
	if err != nil || base.Remote == "" || from.Head.Branch == "" {
		return base, err
	}
	left := ledger.Base{Remote: base.Remote, Branch: from.Head.Branch}
	if tip, err := w.Tip(ctx, left); err != nil || tip == "" {
		return base, err
	}
	return left, nil
}

// Tip returns a base's commit as last fetched, or the local one if it has no remote.
func (w *Watcher) Tip(ctx context.Context, base ledger.Base) (git.ID, error) {
	config, err := w.Tree.Config(ctx)
	if err != nil {
		return "", err
	}
	if base.Remote == "" {
		return w.Tree.Repo.Resolve(ctx, git.BranchRef(base.Branch))
	}
	return w.Tree.Repo.Resolve(ctx, config.RemoteBranch(base.Remote, base.Branch).Tracking)
}

// FetchBase returns the base that it fetched. The default branch takes the place of one that the remote has removed.
func (w *Watcher) FetchBase(ctx context.Context, base ledger.Base) (ledger.Base, error) {
	config, err := w.Tree.Config(ctx)
	if err != nil || base.Remote == "" {
		return base, err
	}
	if _, _, err = w.Fetcher.FetchBase(ctx, config, base.Remote, base.Branch); !errors.Is(err, git.ErrNoRemoteBranch) {
		return base, err
	}
	heir, _, err := w.Fetcher.FetchBase(ctx, config, base.Remote, w.BaseBranch)
	return ledger.Base{Remote: base.Remote, Branch: cmp.Or(heir.Branch, base.Branch)}, err
}
