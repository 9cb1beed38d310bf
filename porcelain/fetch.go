package porcelain

import (
	"context"
	"errors"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (w *site) deletedBranchNote(branch git.RemoteBranch) report.Message {
	return report.Problemf("%s was removed from the remote, and nothing is pushed that would put it back", phrase.Show(branch.String())).
		Hint("switch to another branch, or run: " + w.reporter.Hints.Shell("git push -u "+phrase.ShellWord(branch.Remote)+" "+phrase.ShellWord(branch.Branch)))
}

func (w *site) fetchTip(ctx context.Context, branch git.RemoteBranch) (git.ID, error) {
	ctx, end := w.reporter.Step(ctx, w.opts.PullTimeout, "fetching "+branch.String())
	defer end()
	return w.tree.Repo.Fetch(ctx, branch)
}

// fetch updates a remote-tracking ref, and records what it finds removed from the remote.
func (w *site) fetch(ctx context.Context, branch git.RemoteBranch) (deleted bool, err error) {
	known, err := w.tree.Repo.Resolve(ctx, branch.Tracking)
	if err != nil {
		return false, err
	}
	tip, err := w.fetchTip(ctx, branch)
	ctx = context.WithoutCancel(ctx)
	if errors.Is(err, git.ErrNoRemoteBranch) {
		// A remote that has never had a branch has not lost one.
		refs, err := w.tree.Repo.Refs(ctx, "refs/remotes/"+branch.Remote+"/")
		if err != nil || len(refs) == 0 {
			return false, err
		}
		return true, w.tree.Update(ctx, func(l *ledger.Ledger) { l.Deleted[branch.Tracking] = true })
	} else if err != nil {
		return false, err
	}
	kept, err := w.tree.Repo.Contains(ctx, tip, known)
	if err != nil || kept && !w.tree.Store.Exists() {
		return false, err
	}
	return false, w.tree.Update(ctx, func(l *ledger.Ledger) {
		l.FetchProblem = ""
		if delete(l.Deleted, branch.Tracking); !kept {
			l.Removed[branch.Tracking] = append(lists.Latest(l.Removed[branch.Tracking], maxRemovedTips-1), known)
		}
	})
}

const maxRemovedTips = 5
