package track

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxCommitsOfCall = 500
	recentHeadMoves  = 50
)

// findCommits lists the commits that a command made, or brought onto the checked-out branch.
func (t *Tracker) findCommits(ctx context.Context, c *shellEffects) error {
	older := slices.Collect(maps.Values(c.before.Refs))
	// What a rebase has picked so far is on no branch yet, and is judged when it ends.
	if !c.before.Rebasing {
		older = append(older, c.before.Head.Commit)
	}
	tips := ledger.ByPath[git.ID]{}
	for ref, tip := range c.after.Refs {
		if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch && !slices.Contains(older, tip) {
			tips[branch] = tip
		}
	}
	if head := c.after.Head; head.Branch == "" && !c.after.Rebasing && !slices.Contains(older, head.Commit) {
		tips[""] = head.Commit
	}
	for _, branch := range tips.Paths() {
		made, err := t.commitsMade(ctx, c, branch, tips[branch], older)
		if err != nil {
			return err
		}
		if len(made) == 0 {
			continue
		}
		blocked, authors, err := t.judgeCommits(ctx, c, made, c.before.Refs[git.BranchRef(branch)], tips[branch])
		if err != nil {
			return err
		}
		for _, commit := range slices.Backward(made) {
			c.commits = append(c.commits, ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: branch, Turns: authors, Blocked: blocked})
		}
	}
	return t.findMergedIn(ctx, c)
}

func (t *Tracker) commitsMade(ctx context.Context, c *shellEffects, branch string, tip git.ID, older []git.ID) ([]git.Commit, error) {
	made, err := t.Tree.Repo.Log(ctx, git.Range{From: []git.ID{tip}, Not: older, NotOnRemotes: "*", Limit: maxCommitsOfCall})
	made = slices.DeleteFunc(made, func(commit git.Commit) bool { return c.ledger.Commit(commit.ID, branch) != nil })
	if err != nil || len(made) == 0 || c.after.Head.Commit == "" {
		return nil, err
	}
	moves, err := t.Tree.Repo.Reflog(ctx, "HEAD", recentHeadMoves)
	// Branches also move in other worktrees.
	if err != nil || branch != c.after.Head.Branch && !slices.Contains(git.IDs(moves), tip) {
		return nil, err
	}
	// An older commit was only dug up, unless its date was set by hand.
	return slices.DeleteFunc(made, func(commit git.Commit) bool {
		i := slices.Index(git.IDs(moves), commit.ID)
		return commit.Committed.Before(c.before.Taken.Add(-2*time.Second)) && (i != 0 || !strings.HasPrefix(moves[i].Action, "commit"))
	}), nil
}

// findMergedIn gives the checked-out branch its own record of turns' commits from other branches.
func (t *Tracker) findMergedIn(ctx context.Context, c *shellEffects) error {
	head := c.after.Head
	old := c.before.Refs[git.BranchRef(head.Branch)]
	if head.Branch == "" || head.Commit == old {
		return nil
	}
	span := git.Range{From: []git.ID{head.Commit}, Not: []git.ID{old}, Limit: maxCommitsOfCall}
	if old == "" {
		span.NotOnRemotes = "*"
	}
	arrived, err := t.Tree.Repo.Log(ctx, span)
	if err != nil || len(arrived) == 0 {
		return err
	}
	recorded := func(id git.ID) bool {
		record := c.ledger.Commit(id, head.Branch)
		return record != nil && record.Branch == head.Branch ||
			slices.ContainsFunc(c.commits, func(made ledger.Commit) bool { return made.ID == id && made.Branch == head.Branch })
	}
	for _, commit := range slices.Backward(arrived) {
		if known := t.knownCommit(ctx, c, commit.ID); known != nil && !recorded(commit.ID) {
			c.commits = append(c.commits, ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: head.Branch, Turns: known.Turns, Blocked: known.Blocked})
		}
	}
	if old == "" || recorded(head.Commit) {
		return nil
	}
	// A fast-forward to a person's commit makes none of its own, but its turn must hear why nothing is pushed.
	persons, err := t.Tree.Repo.Log(ctx, git.Range{From: []git.ID{head.Commit}, NotOnRemotes: "*", Limit: 1})
	if len(persons) > 0 && c.ledger.Intent == nil {
		c.commits = append(c.commits, ledger.Commit{ID: head.Commit, Parent: persons[0].Parent(), Branch: head.Branch, Blocked: claims.NotATurnsWork})
	}
	return err
}

// knownCommit returns a turn's record of a commit, from any branch or worktree, or nil.
func (t *Tracker) knownCommit(ctx context.Context, c *shellEffects, id git.ID) *ledger.Commit {
	if record := c.ledger.Commit(id, ""); record != nil {
		return record
	}
	if i := slices.IndexFunc(c.commits, func(made ledger.Commit) bool { return made.ID == id }); i >= 0 {
		return &c.commits[i]
	}
	if c.others == nil {
		c.others = map[git.ID]bool{}
		for _, dir := range t.Tree.Repo.OtherDirs() {
			store := ledger.NewStore(dir)
			store.Rehearse()
			if l, err := store.Read(ctx); err == nil {
				for _, commit := range l.Commits {
					c.others[commit.ID] = commit.Blocked == "" && l.AllFinished(commit.Turns)
				}
			}
		}
	}
	if c.others[id] {
		return &ledger.Commit{ID: id}
	}
	return nil
}
