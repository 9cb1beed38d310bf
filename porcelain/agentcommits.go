package porcelain

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxCommitsOfCall = 500
	recentHeadMoves  = 50
)

// findCommits lists the commits that a command made on any branch.
func (w *worktree) findCommits(ctx context.Context, c *command) error {
	older := slices.Collect(maps.Values(c.before.Refs))
	// What a rebase has picked so far is on no branch yet, and is judged when it ends.
	if !c.before.Rebasing {
		older = append(older, c.before.Head.Commit)
	}
	for _, ref := range c.after.Refs.Paths() {
		tip := c.after.Refs[ref]
		branch, isBranch := strings.CutPrefix(ref, "refs/heads/")
		if !isBranch || slices.Contains(older, tip) {
			continue
		}
		if branch != c.after.Head.Branch {
			// Branches also move in other worktrees.
			if visited, err := w.headVisited(ctx, c.after.Head, tip); err != nil {
				return err
			} else if !visited {
				continue
			}
		}
		made, err := w.repo.Log(ctx, git.Range{From: []git.ID{tip}, Not: older, NotOnRemotes: "*", Limit: maxCommitsOfCall})
		if err != nil {
			return err
		}
		made = slices.DeleteFunc(made, func(commit git.Commit) bool {
			return c.ledger.Commit(commit.ID) != nil || commit.Committed.Before(c.before.Taken.Add(-2*time.Second))
		})
		if len(made) == 0 {
			continue
		}
		blocked, authors, err := w.judgeCommits(ctx, c, made, c.before.Refs[ref], tip)
		if err != nil {
			return err
		}
		for _, commit := range slices.Backward(made) {
			c.commits = append(c.commits, ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: branch, Turns: authors, Blocked: blocked})
		}
	}
	return nil
}

func (w *worktree) headVisited(ctx context.Context, head git.Head, commit git.ID) (bool, error) {
	if head.Commit == "" {
		return false, nil
	}
	moves, err := w.repo.Reflog(ctx, "HEAD", recentHeadMoves)
	return slices.Contains(git.IDs(moves), commit), err
}

// judgeCommits says why commits hold a person's work, if they do, and which other turns' work they hold.
func (w *worktree) judgeCommits(ctx context.Context, c *command, made []git.Commit, oldTip, tip git.ID) (blocked string, authors []ledger.TurnID, err error) {
	changes, err := w.repo.CommitChanges(ctx, git.IDs(made), git.NoRenames)
	if err != nil {
		return "", nil, err
	}
	if rewrites, err := w.rewritesPersonsCommit(ctx, c, made, changes, oldTip, tip); err != nil || rewrites {
		return "it rewrites or copies a commit that a person has not pushed", nil, err
	}
	uncommitted := newSources(c.before, func(string) bool { return false })
	for _, change := range changes {
		source := change.Path
		_, dirty := c.before.Dirty[source]
		switch {
		case c.stashed[source]:
			return "it holds " + show(source) + " as restored from a stash", nil, nil
		case dirty || c.before.WasIgnored(source) && !change.Old.Exists():
		case change.Old.Exists() || !change.New.Exists():
			continue
		default:
			image, _ := w.capture(ctx, source, ledger.Image{}, ledger.LargestImage)
			if source = w.sourceOf(uncommitted, image); source == "" {
				continue
			}
		}
		turns, err := w.authorsOf(ctx, c, source)
		if err != nil || len(turns) == 0 {
			return "it holds a change to " + show(source) + " that was uncommitted before the turn", nil, err
		}
		authors = appendNew(authors, turns...)
	}
	return "", authors, nil
}

// rewritesPersonsCommit recognises an amend, rebase, squash or cherry-pick of a person's unpushed commit.
func (w *worktree) rewritesPersonsCommit(ctx context.Context, c *command, made []git.Commit, changes []git.Change, oldTip, tip git.ID) (bool, error) {
	persons := func(from ...git.ID) ([]git.Commit, error) {
		commits, err := w.repo.Log(ctx, git.Range{From: from, Not: []git.ID{tip}, NotOnRemotes: "*", Limit: maxCommitsOfCall})
		return slices.DeleteFunc(commits, func(commit git.Commit) bool {
			record := c.ledger.Commit(commit.ID)
			return record != nil && record.Blocked == ""
		}), err
	}
	if dropped, err := persons(oldTip); err != nil || len(dropped) > 0 {
		return true, err
	}
	branches := maps.Clone(c.before.Refs)
	delete(branches, stashRef)
	elsewhere, err := persons(slices.Collect(maps.Values(branches))...)
	if err != nil {
		return false, err
	}
	for _, theirs := range elsewhere {
		if slices.ContainsFunc(made, func(ours git.Commit) bool { return ours.Author == theirs.Author && ours.Subject() == theirs.Subject() }) {
			return true, nil
		}
	}
	theirChanges, err := w.repo.CommitChanges(ctx, git.IDs(elsewhere), git.NoRenames)
	theirFiles := map[git.Change]bool{}
	for _, change := range theirChanges {
		theirFiles[git.Change{Path: change.Path, New: change.New}] = change.New.Exists()
	}
	return slices.ContainsFunc(changes, func(change git.Change) bool { return theirFiles[git.Change{Path: change.Path, New: change.New}] }), err
}

// recordAgentCommits gives commits to the call's turn, and to any other whose command was running.
func recordAgentCommits(l *ledger.Ledger, call *ledger.Call, commits []ledger.Commit) {
	for _, commit := range commits {
		if l.Commit(commit.ID) != nil {
			continue
		}
		commit.Turns = slices.DeleteFunc(appendNew(slices.Clone(commit.Turns), call.Turn), func(id ledger.TurnID) bool { return l.Turns[id] == nil })
		for _, other := range l.Calls {
			if other.Kind == ledger.ShellCall && time.Since(other.Started) < longestCall {
				commit.Turns = appendNew(commit.Turns, other.Turn)
			}
		}
		l.Record(commit)
	}
}
