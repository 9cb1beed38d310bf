package pull

import (
	"context"
	"errors"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Fetcher asks remotes for their branches. It moves no file, so it needs no lock.
type Fetcher struct {
	Tree     *worktree.Worktree
	Reporter *report.Reporter
	Timeout  time.Duration
	// LocalBranches are the globs of branches that are never pushed.
	LocalBranches []string
}

// DeletedBranchNote tells of a branch that the remote has removed.
func DeletedBranchNote(branch git.RemoteBranch, hints phrase.Hints) report.Message {
	return report.Problemf("%s was removed from the remote, and nothing is pushed that would put it back", phrase.Quote(branch.String())).
		Hint("switch to another branch; or, to put it back, a person can run: " + hints.Shell("git push "+phrase.ShellWord(branch.Label())+" "+phrase.ShellWord(branch.Branch)))
}

// FetchTip updates a remote-tracking ref, and records nothing.
func (f *Fetcher) FetchTip(ctx context.Context, branch git.RemoteBranch) (git.ID, error) {
	ctx, end := f.Reporter.Step(ctx, f.Timeout, "fetching "+branch.String())
	defer end()
	return f.Tree.Repo.Fetch(ctx, branch)
}

// Fetch updates a remote-tracking ref, and records what it finds removed from the remote.
func (f *Fetcher) Fetch(ctx context.Context, branch git.RemoteBranch) (deleted bool, err error) {
	known, err := f.Tree.Repo.Resolve(ctx, branch.Tracking)
	if err != nil {
		return false, err
	}
	tip, err := f.FetchTip(ctx, branch)
	ctx = context.WithoutCancel(ctx)
	if errors.Is(err, git.ErrNoRemoteBranch) {
		// A remote that has never had a branch has not lost one.
		refs, err := f.Tree.Repo.Refs(ctx, branch.Siblings())
		if err != nil || len(refs) == 0 {
			return false, err
		}
		return true, f.Tree.Update(ctx, func(l *ledger.Ledger) { l.Deleted[branch.Tracking], l.FetchProblem = true, "" })
	} else if err != nil {
		return false, err
	}
	kept, err := f.Tree.Repo.Contains(ctx, tip, known)
	if err != nil || kept && !f.Tree.Store.Exists() {
		return false, err
	}
	return false, f.Tree.Update(ctx, func(l *ledger.Ledger) {
		l.FetchProblem = ""
		if delete(l.Deleted, branch.Tracking); !kept {
			l.Removed[branch.Tracking] = append(lists.Latest(l.Removed[branch.Tracking], maxRemovedTips-1), known)
		}
	})
}

const maxRemovedTips = 5

// FetchBase fetches a remote's default branch, or the named one if the name is not empty.
func (f *Fetcher) FetchBase(ctx context.Context, config git.Config, remote, branch string) (base git.RemoteBranch, tip git.ID, err error) {
	limited, end := f.Reporter.Step(ctx, f.Timeout, "asking "+git.RemoteBranch{Remote: remote}.Label()+" for its default branch")
	defer end()
	if branch == "" {
		if branch, err = f.Tree.Repo.DefaultBranch(limited, remote); err != nil || branch == "" {
			return base, "", err
		}
	}
	base = config.RemoteBranch(remote, branch)
	if deleted, err := f.Fetch(limited, base); err != nil {
		return base, "", err
	} else if deleted {
		return base, "", git.ErrNoRemoteBranch
	}
	tip, err = f.Tree.Repo.Resolve(context.WithoutCancel(ctx), base.Tracking)
	return base, tip, err
}
