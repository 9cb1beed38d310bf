package track

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// judgeCommits says why an agent's commits hold a person's work, if they do, and which other turns' work they hold.
func (t *Tracker) judgeCommits(ctx context.Context, c *shellEffects, made []git.Commit, oldTip, tip git.ID) (blocked string, authors []ledger.TurnID, err error) {
	changes, err := t.Tree.Repo.CommitChanges(ctx, git.IDs(made), git.NoRenames)
	if err != nil {
		return "", nil, err
	}
	if rewrites, err := t.rewritesPersonsCommit(ctx, c, made, changes, oldTip, tip); err != nil || rewrites {
		return "it rewrites or copies a commit that a person has not pushed", nil, err
	}
	stashed, err := t.stashed(ctx, c)
	if err != nil {
		return "", nil, err
	}
	uncommitted := NewSources(t.Tree, c.before, func(string) bool { return false })
	for _, change := range changes {
		if stashed.has(change.Path, change.New.ID) {
			return "it holds " + phrase.Show(change.Path) + " as restored from a stash", nil, nil
		}
		source := t.uncommittedSource(ctx, c, uncommitted, change)
		if source == "" {
			continue
		}
		turns, err := t.authorsOf(ctx, c, source)
		if err != nil || len(turns) == 0 || personStaged(c, change) {
			return "it holds a change to " + phrase.Show(source) + " that was uncommitted before the turn", nil, err
		}
		authors = lists.AppendNew(authors, turns...)
	}
	return "", authors, nil
}

// uncommittedSource names the file that had a committed change in it before the command, or is "".
func (t *Tracker) uncommittedSource(ctx context.Context, c *shellEffects, uncommitted Sources, change git.Change) string {
	if _, dirty := c.before.Dirty[change.Path]; dirty || c.before.WasIgnored(change.Path) && !change.Old.Exists() {
		return change.Path
	}
	image, _ := t.Tree.ReadFile(ctx, change.Path, ledger.Image{}, ledger.LargestImage)
	// Snapshots leave litter out, so it goes by its age.
	if filters.LitterIn(t.Tree.Repo.Top)(change.Path, change.Old.Exists()) && image.Exists() && image.Stamp.Changed < c.turn.Started.UnixNano() {
		return change.Path
	}
	return uncommitted.Find(image)
}

// personStaged reports whether a change commits a staged copy that no turn made, and that the worktree did not have.
func personStaged(c *shellEffects, change git.Change) bool {
	file, claim := c.before.Dirty[change.Path], c.ledger.Claims[change.Path]
	return claim != nil && change.New == file.Index && file.Index != file.Head && file.Index.ID != file.Image.Digest &&
		(claim.Staged == nil || *claim.Staged != file.Index)
}

// rewritesPersonsCommit recognises an amend, rebase, squash or cherry-pick of a person's unpushed commit.
func (t *Tracker) rewritesPersonsCommit(ctx context.Context, c *shellEffects, made []git.Commit, changes []git.Change, oldTip, tip git.ID) (bool, error) {
	if dropped, err := t.personsCommits(ctx, c, []git.ID{oldTip}, tip); err != nil || len(dropped) > 0 {
		return true, err
	}
	// The files of commits that HEAD has left behind may have stayed in the worktree, through a reset.
	left, err := t.personsCommits(ctx, c, []git.ID{c.before.Head.Commit}, tip)
	if err != nil {
		return false, err
	}
	theirs, files, err := t.personsBranches(ctx, c, tip, func(change git.Change) bool { return slices.Contains(git.IDs(left), change.Commit) })
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(changes, func(change git.Change) bool { return files.has(change.Path, change.New.ID) }) ||
		slices.ContainsFunc(theirs, func(their git.Commit) bool {
			return slices.ContainsFunc(made, func(our git.Commit) bool { return our.Author == their.Author && our.Subject() == their.Subject() })
		}), nil
}
