package record

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const maxDroppedCommits = 500

// readHistory finds the files that a command changed through commits, made or dropped. What a pull or a switch brought is in neither.
func (c *commandCopier) readHistory(ctx context.Context) error {
	c.committed = ledger.ByPath[timeline.Source]{}
	from, to := c.Before.Head, c.After.Head
	if from.Commit == to.Commit {
		return nil
	}
	elsewhere, err := c.Tree.Repo.Log(ctx, git.Range{From: git.IDs(c.Made), Not: []git.ID{to.Commit}, Limit: maxDroppedCommits})
	if err != nil {
		return err
	}
	here := slices.DeleteFunc(git.IDs(c.Made), func(id git.ID) bool { return slices.Contains(git.IDs(elsewhere), id) })
	changes, err := c.Tree.Repo.CommitChanges(ctx, here, git.NoRenames)
	for _, change := range changes {
		c.committed[change.Path] = timeline.Source{Blob: change.Old}
	}
	builtUpon := slices.ContainsFunc(c.Made, func(commit git.Commit) bool { return commit.Parent() == from.Commit })
	if err != nil || builtUpon || from.Branch != to.Branch || from.Commit == "" {
		return err
	}
	return c.readDropped(ctx)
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
