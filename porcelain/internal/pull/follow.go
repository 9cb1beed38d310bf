package pull

import (
	"context"
	"errors"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Tip is what a remote has of a branch. Commit is empty if it has nothing.
type Tip struct {
	git.RemoteBranch
	Commit git.ID
	// Gone is true if the remote has removed a branch that the local one tracked or was pushed to.
	Gone bool
}

// FetchFor fetches a remote branch on behalf of a local one.
func (f *Fetcher) FetchFor(ctx context.Context, local string, remote git.RemoteBranch) (Tip, error) {
	tip := Tip{RemoteBranch: remote}
	deleted, err := f.Fetch(ctx, remote)
	if ctx = context.WithoutCancel(ctx); err != nil {
		return tip, err
	}
	known, err := f.Tree.Repo.Resolve(ctx, remote.Tracking)
	if err != nil || !deleted {
		tip.Commit = known
		return tip, err
	}
	tip.Gone, err = f.WasThere(ctx, local, remote)
	if err != nil || tip.Gone {
		return tip, err
	}
	// The name is free, and any tracking ref is left from an earlier branch that had it.
	if known != "" {
		err = f.Tree.Repo.SwapRef(ctx, remote.Tracking, known, "", "prune")
	}
	return tip, errors.Join(err, f.Tree.Update(ctx, func(l *ledger.Ledger) { delete(l.Deleted, remote.Tracking) }))
}

const maxBranchMoves = 1000

// WasThere reports whether a local branch tracks a remote one, or has been pushed to it.
func (f *Fetcher) WasThere(ctx context.Context, local string, remote git.RemoteBranch) (bool, error) {
	config, err := f.Tree.Config(ctx)
	if upstream, ok := config.Upstream(local); err != nil || ok && upstream == remote {
		return true, err
	}
	l, readErr := f.Tree.Store.Read(ctx)
	known, err := f.Tree.Repo.Resolve(ctx, remote.Tracking)
	if err = errors.Join(readErr, err); err != nil {
		return false, err
	}
	published := map[git.ID]bool{}
	if known != "" {
		published[known] = true
	}
	for _, commit := range l.Commits {
		if commit.WasPushed(local, remote) {
			published[commit.ID] = true
		}
	}
	if len(published) == 0 {
		return false, nil
	}
	// The reflog starts anew with the branch, so it tells this one from an earlier one of its name.
	moves, err := f.Tree.Repo.Reflog(ctx, git.BranchRef(local), maxBranchMoves)
	for _, move := range moves {
		if created := strings.HasPrefix(move.Action, "branch: "); created {
			return false, err
		} else if published[move.ID] {
			return true, err
		}
	}
	return false, err
}

// sources lists the remote branches that a branch may follow. The first that exists counts.
func sources(config git.Config, branch string, localBranches []string) []git.RemoteBranch {
	if branch == "" {
		return nil
	}
	var list []git.RemoteBranch
	upstream, tracks := config.Upstream(branch)
	target, pushes := config.PushTarget(branch)
	_, diverted := config.Diversion(branch)
	tracksNamesake := tracks && upstream.Branch == branch
	if pushes && !tracksNamesake && !diverted && !filters.MatchBranch(localBranches, branch) {
		list = append(list, target)
	}
	if tracks {
		list = append(list, upstream)
	}
	return list
}

// Followed returns what a branch follows, as of the last fetch. It is zero if there is nothing.
func (f *Fetcher) Followed(ctx context.Context, branch string) (Tip, error) {
	config, err := f.Tree.Config(ctx)
	if err != nil {
		return Tip{}, err
	}
	for _, source := range sources(config, branch, f.LocalBranches) {
		if commit, err := f.Tree.Repo.Resolve(ctx, source.Tracking); err != nil || commit != "" {
			return Tip{RemoteBranch: source, Commit: commit}, err
		}
	}
	return Tip{}, nil
}

// FetchFollowed is Followed after a fetch. With an error, the Tip names what could not be fetched.
func (f *Fetcher) FetchFollowed(ctx context.Context, branch string) (Tip, error) {
	config, err := f.Tree.Config(ctx)
	if err != nil {
		return Tip{}, err
	}
	list := sources(config, branch, f.LocalBranches)
	for _, source := range list {
		tip, err := f.FetchFor(ctx, branch, source)
		// A push remote may exist only to fail, and must not cut the branch off from its upstream.
		hasFallback := source.Remote != list[len(list)-1].Remote
		if err != nil && !hasFallback || tip.Commit != "" || tip.Gone {
			return tip, err
		}
	}
	return Tip{}, nil
}

// Refresh fetches what the checked-out branch follows, and reports a failure itself.
// It returns whether the remote answered, and whether it has anything that may need pulling.
func (f *Fetcher) Refresh(ctx context.Context) (answered, news bool, err error) {
	head, err := f.Tree.Repo.Head(ctx)
	if err != nil {
		return false, false, err
	}
	tip, err := f.FetchFollowed(ctx, head.Branch)
	switch {
	case err != nil && tip.Remote == "":
		return false, false, err
	case err != nil:
		problem := report.Problemf("could not fetch %s, so the files may be out of date: %s", phrase.Quote(tip.String()), phrase.ErrorText(err)).
			Hint(f.Reporter.Hints.Again(err, "the next turn tries again, or run: ", "resolve"))
		f.Reporter.Note(problem.Once("fetch " + tip.Tracking))
		return false, false, f.Tree.Update(context.WithoutCancel(ctx), func(l *ledger.Ledger) { l.FetchProblem = problem.Text() })
	case tip.Gone:
		f.Reporter.Note(DeletedBranchNote(tip.RemoteBranch, f.Reporter.Hints).Once("gone " + tip.Tracking))
	}
	return true, tip.Commit != "" && tip.Commit != head.Commit, f.Tree.Store.MarkReached()
}
