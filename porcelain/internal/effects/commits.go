package effects

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const recentHeadMoves = 50

// findCommits lists the commits that the command made, or brought onto the checked-out branch.
func (x *examiner) findCommits(ctx context.Context) error {
	older := slices.Collect(maps.Values(x.Before.Refs))
	// What a rebase has picked so far is on no branch yet, and is judged when it ends.
	if !x.Before.Rebasing {
		older = append(older, x.Before.Head.Commit)
	}
	tips := ledger.ByPath[git.ID]{}
	for ref, tip := range x.After.Refs {
		if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch && !slices.Contains(older, tip) {
			tips[branch] = tip
		}
	}
	if head := x.After.Head; head.Branch == "" && !x.After.Rebasing && !slices.Contains(older, head.Commit) {
		tips[""] = head.Commit
	}
	for _, branch := range tips.Paths() {
		made, err := x.commitsMade(ctx, branch, tips[branch], older)
		if err != nil {
			return err
		}
		if len(made) == 0 {
			continue
		}
		blocked, authors, err := x.judge(ctx, made, x.Before.Refs[git.BranchRef(branch)], tips[branch])
		if err != nil {
			return err
		}
		x.Made = append(x.Made, made...)
		for _, commit := range slices.Backward(made) {
			x.Commits = append(x.Commits, ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: branch, Turns: authors, Blocked: blocked})
		}
	}
	return errors.Join(x.findMergedIn(ctx), x.findRewrites(ctx))
}

func (x *examiner) commitsMade(ctx context.Context, branch string, tip git.ID, older []git.ID) ([]git.Commit, error) {
	made, err := x.tree.Repo.Log(ctx, git.Range{From: []git.ID{tip}, Not: older, NotOnRemotes: "*", Limit: origin.MostCommits})
	made = slices.DeleteFunc(made, func(commit git.Commit) bool { return x.Ledger.Commit(commit.ID, branch) != nil })
	if err != nil || len(made) == 0 || x.After.Head.Commit == "" {
		return nil, err
	}
	moves, err := x.tree.Repo.Reflog(ctx, "HEAD", recentHeadMoves)
	// Branches also move in other worktrees.
	if err != nil || branch != x.After.Head.Branch && !slices.Contains(git.IDs(moves), tip) {
		return nil, err
	}
	return slices.DeleteFunc(made, func(commit git.Commit) bool {
		// A commit's date has whole seconds.
		byPersonAtPrompt := x.atPrompt(commit.Committed.Add(time.Second))
		// An older commit was only dug up, unless its date was set by hand.
		i := slices.Index(git.IDs(moves), commit.ID)
		justMade := i == 0 && strings.HasPrefix(moves[i].Action, "commit")
		return byPersonAtPrompt || x.personsAlready(ctx, commit.ID) || commit.Committed.Before(x.Before.Taken.Add(-2*time.Second)) && !justMade
	}), nil
}

// findMergedIn gives the checked-out branch its own record of turns' commits from other branches.
func (x *examiner) findMergedIn(ctx context.Context) error {
	head := x.After.Head
	old := x.Before.Refs[git.BranchRef(head.Branch)]
	if head.Branch == "" || head.Commit == old {
		return nil
	}
	span := git.Range{From: []git.ID{head.Commit}, Not: []git.ID{old}, Limit: origin.MostCommits}
	if old == "" {
		span.NotOnRemotes = "*"
	}
	arrived, err := x.tree.Repo.Log(ctx, span)
	if err != nil || len(arrived) == 0 {
		return err
	}
	recorded := func(id git.ID) bool {
		record := x.Ledger.Commit(id, head.Branch)
		return record != nil && record.Branch == head.Branch ||
			slices.ContainsFunc(x.Commits, func(made ledger.Commit) bool { return made.ID == id && made.Branch == head.Branch })
	}
	for _, commit := range slices.Backward(arrived) {
		if known := x.record(ctx, commit.ID); known != nil && !recorded(commit.ID) {
			x.Commits = append(x.Commits, ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: head.Branch, Turns: known.Turns, Blocked: known.Blocked})
		}
	}
	if old == "" || recorded(head.Commit) || !x.Call.Reach.CanCommit() {
		return nil
	}
	// A fast-forward to a person's commit makes none of its own, but its turn must hear why nothing is pushed.
	persons, err := x.tree.Repo.Log(ctx, git.Range{From: []git.ID{head.Commit}, NotOnRemotes: "*", Limit: 1})
	if len(persons) > 0 && x.Ledger.Intent == nil && !x.atPrompt(persons[0].Committed.Add(time.Second)) {
		x.Commits = append(x.Commits, ledger.Commit{ID: head.Commit, Parent: persons[0].Parent(), Branch: head.Branch, Blocked: claims.NotATurnsWork})
	}
	return err
}

// record also knows the commits of this very command.
func (x *examiner) record(ctx context.Context, id git.ID) *ledger.Commit {
	if i := slices.IndexFunc(x.Commits, func(made ledger.Commit) bool { return made.ID == id }); i >= 0 {
		return &x.Commits[i]
	}
	return x.origin.Record(ctx, id)
}

// findRewrites finds the branches that the command has taken pushed commits off.
func (x *examiner) findRewrites(ctx context.Context) error {
	x.Rewritten = map[string]git.ID{}
	for ref, tip := range x.After.Refs {
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		if old := x.Before.Refs[ref]; isBranch && old != "" && old != tip {
			dropped, err := x.tree.Repo.Log(ctx, git.Range{From: []git.ID{old}, Not: []git.ID{tip}, Limit: origin.MostCommits})
			if err != nil {
				return err
			}
			if len(dropped) == 0 {
				continue
			}
			oldest := dropped[len(dropped)-1].ID
			unpushed, err := x.unpushedCommits(ctx, oldest, tip)
			if err != nil {
				return err
			}
			if len(unpushed) == 0 {
				x.Rewritten[branch] = oldest
			}
		}
	}
	return nil
}
