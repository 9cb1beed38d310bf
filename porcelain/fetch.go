package porcelain

import (
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (w *worktree) deletedBranchNote(branch git.RemoteBranch) string {
	return fmt.Sprintf("%s was removed from the remote, and nothing is pushed that would put it back\nhint: switch to another branch, or run: %s",
		phrase.Show(branch.String()), w.hints().Shell("git push -u "+phrase.ShellWord(branch.Remote)+" "+phrase.ShellWord(branch.Branch)))
}

func (w *worktree) fetchTip(ctx context.Context, branch git.RemoteBranch) (git.ID, error) {
	ctx, end := w.slowStep(ctx, w.opts.PullTimeout, "fetching "+branch.String())
	defer end()
	return w.repo.Fetch(ctx, branch)
}

// fetch updates a remote-tracking ref, and records what it finds removed from the remote.
func (w *worktree) fetch(ctx context.Context, branch git.RemoteBranch) (deleted bool, err error) {
	known, err := w.repo.Resolve(ctx, branch.Tracking)
	if err != nil {
		return false, err
	}
	tip, err := w.fetchTip(ctx, branch)
	ctx = context.WithoutCancel(ctx)
	if errors.Is(err, git.ErrNoRemoteBranch) {
		// A remote that has never had a branch has not lost one.
		refs, err := w.repo.Refs(ctx, "refs/remotes/"+branch.Remote+"/")
		if err != nil || len(refs) == 0 {
			return false, err
		}
		return true, w.update(ctx, func(l *ledger.Ledger) { l.Deleted[branch.Tracking] = true })
	} else if err != nil {
		return false, err
	}
	kept, err := w.repo.Contains(ctx, tip, known)
	if err != nil || kept && !w.store.Exists() {
		return false, err
	}
	return false, w.update(ctx, func(l *ledger.Ledger) {
		l.FetchProblem = ""
		if delete(l.Deleted, branch.Tracking); !kept {
			l.Removed[branch.Tracking] = append(lists.Latest(l.Removed[branch.Tracking], maxRemovedTips-1), known)
		}
	})
}

const maxRemovedTips = 5
