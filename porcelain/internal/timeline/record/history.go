package record

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const maxDroppedCommits = 500

// readHistory finds the files that a command changed through commits, made or dropped, and returns
// the commits that it made, newest first. What a pull or a switch brought is in neither.
func (c *commandCopier) readHistory(ctx context.Context) (made []git.Commit, err error) {
	c.committed = ledger.ByPath[timeline.Source]{}
	from, to := c.Before.Head, c.After.Head
	if made, err = c.commitsMade(ctx); err != nil || from.Commit == to.Commit {
		return made, err
	}
	var here []git.ID
	for _, commit := range made {
		if slices.ContainsFunc(c.Commits, func(record ledger.Commit) bool { return record.ID == commit.ID && record.Branch == to.Branch }) {
			here = append(here, commit.ID)
		}
	}
	if len(here) > 0 {
		changes, err := c.Tree.Repo.CommitChanges(ctx, here, git.NoRenames)
		if err != nil {
			return made, err
		}
		for _, change := range changes {
			c.committed[change.Path] = timeline.Source{Blob: change.Old}
		}
	}
	builtUpon := slices.ContainsFunc(made, func(commit git.Commit) bool { return commit.Parent() == from.Commit })
	if builtUpon || from.Branch != to.Branch || from.Commit == "" {
		return made, nil
	}
	return made, c.readDropped(ctx)
}

// commitsMade leaves out the older commits that the command only brought onto a branch.
func (c *commandCopier) commitsMade(ctx context.Context) ([]git.Commit, error) {
	var span git.Range
	for _, commit := range c.Commits {
		if commit.Blocked != claims.NotATurnsWork && c.Ledger.Commit(commit.ID, "") == nil {
			span.From = append(span.From, commit.ID)
		}
	}
	for _, tip := range c.Before.Refs {
		span.Not = append(span.Not, tip)
	}
	span.NotOnRemotes = "*"
	commits, err := c.Tree.Repo.Log(ctx, span)
	return slices.DeleteFunc(commits, func(commit git.Commit) bool { return !slices.Contains(span.From, commit.ID) }), err
}

// readDropped adds the files of the commits that a reset, an amend or a rebase took off the branch.
func (c *commandCopier) readDropped(ctx context.Context) error {
	from, to := c.Before.Head.Commit, c.After.Head.Commit
	dropped, err := c.Tree.Repo.Log(ctx, git.Range{From: []git.ID{from}, Not: []git.ID{to}, Limit: maxDroppedCommits})
	if err != nil || len(dropped) == 0 {
		return err
	}
	changes, err := c.Tree.Repo.CommitChanges(ctx, git.IDs(dropped), git.NoRenames)
	if err != nil {
		return err
	}
	for _, change := range changes {
		c.committed[change.Path] = timeline.Source{Commit: from}
	}
	return nil
}

func subjectOf(message string) string {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return phrase.OneLine(subject)
}
