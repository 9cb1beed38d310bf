// Package pull fetches, and fast-forwards where that overwrites nothing.
package pull

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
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
	Mover    *move.Mover
	Tracker  *track.Tracker
	Reporter *report.Reporter
	// EvenIfDirty pulls beside uncommitted changes that the incoming ones do not touch.
	EvenIfDirty bool
}

// Pull fast-forwards to what was last fetched. It reports whether the branch is left behind.
func (p *Puller) Pull(ctx context.Context) (leftBehind bool, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return true, err
	}
	tip, err := p.Fetcher.Followed(ctx, head.Branch)
	if err != nil || tip.Commit == "" {
		return err != nil, err
	}
	behind, stop, err := p.advance(ctx, head, tip.Commit)
	switch {
	case err != nil:
	case stop.what != "":
		// The push has told of a rewrite, with another remedy: to catch up would undo it.
		if rewritten, err := p.Tree.Rewritten(ctx, head.Branch, head.Commit, tip.Commit); err != nil || rewritten {
			return true, err
		}
		p.Reporter.Note(report.Problemf("%s is %s behind %s, and was not pulled: %s", phrase.Quote(head.Branch), phrase.Count(behind, "commit"), phrase.Quote(tip.String()), stop.what).
			Hint(p.remedy(stop, head.Branch, tip)).Once("behind " + string(tip.Commit)).While(ledger.NoteTopic{Kind: ledger.NotPulled}))
	case behind > 0:
		p.Reporter.Note(report.Noticef("pulled %s from %s; %s is now at %s", phrase.Count(behind, "commit"), phrase.Quote(tip.String()), phrase.Quote(head.Branch), tip.Commit.Short()))
	}
	return stop.what != "" || err != nil, err
}

// obstacle is what stops a fast-forward. The zero value is none.
type obstacle struct {
	what string
	// first is what must be done before resolve can get past it.
	first string
	// personsCommits is true if only git can get past it.
	personsCommits bool
}

func (p *Puller) remedy(stop obstacle, branch string, tip Tip) string {
	if stop.personsCommits {
		return "to put them on top, a person can run: " + p.Reporter.Hints.Shell(RebaseCommand(branch, tip.RemoteBranch))
	}
	return cmp.Or(stop.first, "to pull and keep everyone's changes") + ", run: " + p.Reporter.Hints.Command("resolve")
}

// RebaseCommand names both branches, so that it does the same whatever is checked out, and whatever the upstream is.
func RebaseCommand(branch string, onto git.RemoteBranch) string {
	return "git rebase --autostash " + phrase.ShellWord(onto.Revision()) + " " + phrase.ShellWord(branch)
}

// FastForward takes the checked-out branch to a later commit, or says what is in the way.
func (p *Puller) FastForward(ctx context.Context, to git.ID) (behind int, inTheWay string, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return 0, "", err
	}
	behind, stop, err := p.advance(ctx, head, to)
	return behind, stop.what, err
}

func (p *Puller) advance(ctx context.Context, head git.Head, to git.ID) (behind int, stop obstacle, err error) {
	ahead, behind, err := p.Tree.Repo.AheadBehind(ctx, head.Commit, to)
	if err != nil || behind == 0 {
		return 0, stop, err
	}
	if operation, err := p.Tree.Repo.Operation(ctx); err != nil || operation != "" {
		return behind, obstacle{what: "a " + operation + " is in progress", first: "once that is over"}, err
	}
	if ahead > 0 {
		l, err := p.Tree.Store.ReadView(ctx, ledger.View{Active: true, Oversized: true})
		return behind, obstacle{what: "it has " + phrase.Count(ahead, "unpushed commit"), personsCommits: err == nil && unpushedOn(l, head.Branch) < ahead}, err
	}
	incoming, err := p.Tree.Between(ctx, head.Commit, to)
	if err != nil {
		return behind, stop, err
	}
	if stop, err = p.uncommittedObstacle(ctx, head, incoming); err != nil || stop.what != "" {
		return behind, stop, err
	}
	failure, err := p.Mover.Guarded(ctx, head, to, func() error { return p.Tree.Repo.FastForward(ctx, head.Branch, to) })
	if err != nil {
		return behind, stop, err
	} else if failure != nil {
		return behind, obstacle{what: phrase.ErrorText(failure), first: "once that is mended"}, nil
	}
	return behind, stop, p.Mover.Arrived(ctx, head.Commit, to)
}

func unpushedOn(l *ledger.Ledger, branch string) int {
	return len(slices.DeleteFunc(l.Unpushed(), func(commit *ledger.Commit) bool { return commit.Branch != branch || commit.Blocked != "" }))
}
