package origin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Source is a change that a person has not published.
type Source struct {
	git.Change
	// Cause is why a file that carries the change is mixed.
	Cause string
	// ForOtherPaths makes it a source only of exact copies under another name.
	ForOtherPaths bool
	// stash is the one that the change is part of, if any.
	stash git.ID
}

// Sources are all of a person's changes that a command may have taken from git.
type Sources struct {
	List []Source
	// Commits are those that the List is from.
	Commits []git.Commit
	// partial is true if there were too many to list.
	partial bool
}

// InHistory lists the changes of people's stashes and unpushed commits, less those under tip.
// The trail is that of all the candidates together.
func (f *Finder) InHistory(ctx context.Context, tip git.ID, trail ledger.Trail) (Sources, error) {
	limit := commitsChecked
	if trail.ByGit {
		limit = commitsCheckedForGit
	}
	commits, err := f.Tree.Repo.LocalOnly(ctx, trail.Fleeting, tip, limit+1)
	if err != nil {
		return Sources{}, err
	}
	stashOf := stashParts(commits)
	sources := Sources{partial: len(commits) > limit}
	sources.Commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return f.IsATurns(ctx, cmp.Or(stashOf[commit.ID], commit.ID)) })
	changes, err := f.Tree.Repo.FirstParentChanges(ctx, sources.Commits)
	for _, change := range changes {
		source := Source{Change: change, Cause: hold.FromUnpushedCommit, stash: stashOf[change.Commit]}
		if source.stash != "" {
			source.Cause = hold.FromStash
		}
		sources.List = append(sources.List, source)
	}
	return sources, err
}

// stashParts maps each of the two or three commits that make up a stash to the stash.
func stashParts(commits []git.Commit) map[git.ID]git.ID {
	holdsIndex := map[git.ID]bool{}
	for _, commit := range commits {
		holdsIndex[commit.ID] = strings.HasPrefix(commit.Message, "index on ")
	}
	parts := map[git.ID]git.ID{}
	for _, commit := range commits {
		if len(commit.Parents) > 1 && holdsIndex[commit.Parents[1]] {
			for _, part := range append([]git.ID{commit.ID}, commit.Parents[1:]...) {
				parts[part] = commit.ID
			}
		}
	}
	return parts
}
