package porcelain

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
func (w *site) judgeCommits(ctx context.Context, c *command, made []git.Commit, oldTip, tip git.ID) (blocked string, authors []ledger.TurnID, err error) {
	changes, err := w.tree.Repo.CommitChanges(ctx, git.IDs(made), git.NoRenames)
	if err != nil {
		return "", nil, err
	}
	if rewrites, err := w.rewritesPersonsCommit(ctx, c, made, changes, oldTip, tip); err != nil || rewrites {
		return "it rewrites or copies a commit that a person has not pushed", nil, err
	}
	stashed, err := w.stashed(ctx, c)
	if err != nil {
		return "", nil, err
	}
	uncommitted := newSources(c.before, func(string) bool { return false })
	for _, change := range changes {
		if stashed.has(change.Path, change.New.ID) {
			return "it holds " + phrase.Show(change.Path) + " as restored from a stash", nil, nil
		}
		source := w.uncommittedSource(ctx, c, uncommitted, change)
		if source == "" {
			continue
		}
		turns, err := w.authorsOf(ctx, c, source)
		if err != nil || len(turns) == 0 || personStaged(c, change) {
			return "it holds a change to " + phrase.Show(source) + " that was uncommitted before the turn", nil, err
		}
		authors = lists.AppendNew(authors, turns...)
	}
	return "", authors, nil
}

// uncommittedSource names the file that had a committed change in it before the command, or is "".
func (w *site) uncommittedSource(ctx context.Context, c *command, uncommitted sources, change git.Change) string {
	if _, dirty := c.before.Dirty[change.Path]; dirty || c.before.WasIgnored(change.Path) && !change.Old.Exists() {
		return change.Path
	}
	image, _ := w.tree.ReadFile(ctx, change.Path, ledger.Image{}, ledger.LargestImage)
	// Snapshots leave litter out, so it goes by its age.
	if filters.Litter(change.Path, change.Old.Exists()) && image.Exists() && w.predatesTurn(image) {
		return change.Path
	}
	return w.sourceOf(uncommitted, image)
}

func (w *site) predatesTurn(image ledger.Image) bool {
	return image.Stamp.Changed < w.turn.Started.UnixNano()
}

// personStaged reports whether a change commits a staged copy that no turn made, and that the worktree did not have.
func personStaged(c *command, change git.Change) bool {
	file, claim := c.before.Dirty[change.Path], c.ledger.Claims[change.Path]
	return claim != nil && change.New == file.Index && file.Index != file.Head && file.Index.ID != file.Image.Digest &&
		(claim.Staged == nil || *claim.Staged != file.Index)
}

// rewritesPersonsCommit recognises an amend, rebase, squash or cherry-pick of a person's unpushed commit.
func (w *site) rewritesPersonsCommit(ctx context.Context, c *command, made []git.Commit, changes []git.Change, oldTip, tip git.ID) (bool, error) {
	if dropped, err := w.personsCommits(ctx, c, []git.ID{oldTip}, tip); err != nil || len(dropped) > 0 {
		return true, err
	}
	// The files of commits that HEAD has left behind may have stayed in the worktree, through a reset.
	left, err := w.personsCommits(ctx, c, []git.ID{c.before.Head.Commit}, tip)
	if err != nil {
		return false, err
	}
	theirs, files, err := w.personsBranches(ctx, c, tip, func(change git.Change) bool { return slices.Contains(git.IDs(left), change.Commit) })
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(changes, func(change git.Change) bool { return files.has(change.Path, change.New.ID) }) ||
		slices.ContainsFunc(theirs, func(their git.Commit) bool {
			return slices.ContainsFunc(made, func(our git.Commit) bool { return our.Author == their.Author && our.Subject() == their.Subject() })
		}), nil
}
