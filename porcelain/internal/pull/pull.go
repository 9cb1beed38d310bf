// Package pull fetches, and fast-forwards where that overwrites nothing.
package pull

import (
	"context"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Puller fast-forwards the branch that is checked out.
type Puller struct {
	Tree     *worktree.Locked
	Fetcher  *Fetcher
	Tracker  *track.Tracker
	Reporter *report.Reporter
	// EvenIfDirty pulls beside uncommitted changes that the incoming ones do not touch.
	EvenIfDirty bool
}

// Pull fetches unless the visit has, and fast-forwards. It notes in the visit what is still owed.
func (p *Puller) Pull(ctx context.Context, visit *ledger.Visit) error {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	config, err := p.Tree.Config(ctx)
	if err != nil {
		return err
	}
	upstream, ok := config.Upstream(head.Branch)
	if !ok {
		visit.Fetched, visit.Behind = true, false
		return nil
	}
	if !visit.Fetched {
		switch deleted, err := p.Fetcher.Fetch(ctx, upstream); {
		case err != nil:
			problem := report.Problemf("could not fetch %s, so the files may be out of date: %s", phrase.Show(upstream.String()), phrase.ErrorText(err)).
				Hint(p.Reporter.Hints.For("sync-read"))
			p.Reporter.Note(problem.Once("fetch " + upstream.Tracking))
			return p.Tree.Update(context.WithoutCancel(ctx), func(l *ledger.Ledger) { l.FetchProblem = problem.Text() })
		case deleted:
			p.Reporter.Note(DeletedBranchNote(upstream, p.Reporter.Hints))
		}
		visit.Fetched = true
	}
	theirs, err := p.Tree.Repo.Resolve(ctx, upstream.Tracking)
	if err != nil {
		return err
	}
	// Only the network is cut short by the caller's deadline.
	ctx = context.WithoutCancel(ctx)
	behind, obstacle, err := p.FastForward(ctx, theirs)
	switch visit.Behind = obstacle != "" || err != nil; {
	case obstacle != "":
		p.Reporter.Note(report.Problemf("%s is %s behind %s, and was not pulled: %s", phrase.Show(head.Branch), phrase.Count(behind, "commit"), phrase.Show(upstream.String()), obstacle).
			Hint("once that is resolved, run: " + p.Reporter.Hints.Shell("git pull")).Once("behind " + string(theirs)))
	case behind > 0 && err == nil:
		p.Reporter.Note(report.Noticef("pulled %s from %s; %s is now at %s", phrase.Count(behind, "commit"), phrase.Show(upstream.String()), phrase.Show(head.Branch), theirs.Short()))
	}
	return err
}

// FastForward takes the checked-out branch to a later commit, or says what is in the way.
func (p *Puller) FastForward(ctx context.Context, to git.ID) (behind int, obstacle string, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return 0, "", err
	}
	ahead, behind, err := p.Tree.Repo.AheadBehind(ctx, head.Commit, to)
	if err != nil || behind == 0 {
		return 0, "", err
	}
	if ahead > 0 {
		return behind, "it has " + phrase.Count(ahead, "unpushed commit"), nil
	}
	if operation, err := p.Tree.Repo.Operation(ctx); err != nil || operation != "" {
		return behind, "a " + operation + " is in progress", err
	}
	status, err := p.Tree.Repo.Status(ctx)
	if err != nil {
		return behind, "", err
	}
	if dirty := p.dirtyPaths(status); len(dirty) > 0 && !p.EvenIfDirty {
		return behind, "there are uncommitted changes in " + phrase.List(dirty), nil
	}
	incoming, err := p.Tree.Between(ctx, head.Commit, to)
	if err != nil {
		return behind, "", err
	}
	if paths := p.Tree.InTheWay(incoming, status); len(paths) > 0 {
		return behind, "that would overwrite " + phrase.List(paths), nil
	}
	if err := p.Tree.Repo.FastForward(ctx, head.Branch, to); err != nil {
		return behind, phrase.ErrorText(err), nil
	}
	return behind, "", p.Tracker.Pulled(ctx, incoming)
}

// dirtyPaths leaves out untracked files that would never be committed, or one .env would stop every pull.
func (p *Puller) dirtyPaths(status git.Status) []string {
	var paths []string
	for _, file := range status.Dirty {
		if file.Tracked() || !filters.Litter(file.Path, false) && p.Tree.Rules.ByName(file.Path, nil) == nil {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
