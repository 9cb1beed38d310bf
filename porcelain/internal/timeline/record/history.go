package record

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// history is what a command did to the branch that it left checked out. A switch is no part of that.
// A rebase counts as one move, by the command that ends it.
type history struct {
	// start is where the branch was, and moved how it differs now.
	start git.ID
	moved ledger.ByPath[git.Change]
	// brought is what others' commits have added to that, oldest first.
	brought ledger.ByPath[[]ledger.Transition]
}

// isOwn reports whether a path has moved by more than what was brought.
func (h history) isOwn(path string) bool {
	change, moved := h.moved[path]
	entry := change.Old
	for _, step := range h.brought[path] {
		if entry != step.From {
			return moved
		}
		entry = step.To
	}
	return entry != change.New
}

// readHistory takes the commits that the turn is known to have made. The command's own are among them.
func readHistory(ctx context.Context, tree *worktree.Worktree, command Command, own func() []git.ID) (h history, err error) {
	h.start = startOf(command)
	tip := command.After.Head.Commit
	if command.After.Rebasing || h.start == tip {
		return h, nil
	}
	h.moved, err = tree.Between(ctx, h.start, tip)
	if err != nil || below(tip, command.Made) == h.start {
		return h, err
	}
	arrived, err := tree.Repo.Log(ctx, git.Range{From: []git.ID{tip}, Not: []git.ID{h.start}, Limit: origin.MostCommits})
	if err != nil {
		return h, err
	}
	picked, err := pickedEarlier(ctx, tree, command)
	if err != nil {
		return h, err
	}
	h.brought = ledger.ByPath[[]ledger.Transition]{}
	for _, merge := range mergesIn(arrived, slices.Concat(own(), picked)) {
		changes, err := merge.brings(ctx, tree, h.start)
		if err != nil {
			return h, err
		}
		for path, change := range changes {
			h.brought[path] = append(h.brought[path], change)
		}
	}
	return h, nil
}

func startOf(command Command) git.ID {
	from, to := command.Before.Head, command.After.Head
	if from.Branch == to.Branch || command.After.Rebasing {
		return from.Commit
	}
	if tip, existed := command.Before.Refs[git.BranchRef(to.Branch)]; existed {
		return tip
	}
	return below(to.Commit, command.Made)
}

// below goes down from a commit for as long as it meets some commits, and stops at a merge.
func below(tip git.ID, commits []git.Commit) git.ID {
	for _, commit := range commits {
		if commit.ID == tip && len(commit.Parents) < 2 {
			tip = commit.Parent()
		}
	}
	return tip
}

// pickedEarlier lists the commits that a rebase has made, in this command or in those before.
func pickedEarlier(ctx context.Context, tree *worktree.Worktree, command Command) ([]git.ID, error) {
	if !command.Before.Rebasing {
		return nil, nil
	}
	span := git.Range{From: []git.ID{command.After.Head.Commit}, NotOnRemotes: "*", Limit: origin.MostCommits}
	for _, tip := range command.Before.Refs {
		span.Not = append(span.Not, tip)
	}
	picked, err := tree.Repo.Log(ctx, span)
	return git.IDs(picked), err
}

// merge is one taking in of others' commits, by a merge, a rebase or a fast-forward.
type merge struct {
	tip git.ID
	// after is the turn's newest commit by then, if it had one.
	after git.ID
}

// brings returns what a merge changes on a branch that was at start.
func (m merge) brings(ctx context.Context, tree *worktree.Worktree, start git.ID) (_ ledger.ByPath[ledger.Transition], err error) {
	var base git.ID
	if start != "" {
		if base, err = tree.Repo.CommonBase(ctx, m.tip, start, m.after); err != nil {
			return nil, err
		}
	}
	changes, err := tree.Between(ctx, base, m.tip)
	brought := ledger.ByPath[ledger.Transition]{}
	for path, change := range changes {
		brought[path] = ledger.Transition{From: change.Old, To: change.New}
	}
	return brought, err
}

// unfinishedMerge returns what a merge in progress has brought, if there is one.
func unfinishedMerge(ctx context.Context, tree *worktree.Worktree, head git.ID) (ledger.ByPath[ledger.Transition], error) {
	if tip := tree.Repo.MergeHead(); tip != "" {
		return merge{tip: tip}.brings(ctx, tree, head)
	}
	return nil, nil
}

// mergesIn finds them, oldest first, among commits that are listed with children before parents.
func mergesIn(arrived []git.Commit, own []git.ID) (merges []merge) {
	isTip := map[git.ID]bool{}
	for i, commit := range arrived {
		if !slices.Contains(own, commit.ID) {
			if i == 0 || isTip[commit.ID] {
				merges = append(merges, merge{tip: commit.ID})
			}
			continue
		}
		for _, parent := range commit.Parents {
			isTip[parent] = true
		}
		for j := len(merges) - 1; j >= 0 && merges[j].after == ""; j-- {
			merges[j].after = commit.ID
		}
	}
	slices.Reverse(merges)
	return merges
}

func subjectOf(message string) string {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return phrase.OneLine(subject)
}
