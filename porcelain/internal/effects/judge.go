package effects

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const rewritesPersonsCommit = "it rewrites or copies a commit that a person has not pushed"

// judge says why an agent's commits hold a person's work, if they do, and which other turns' work they hold.
func (x *examiner) judge(ctx context.Context, made []git.Commit, oldTip, tip git.ID) (blocked string, authors []ledger.TurnID, err error) {
	if x.Blind {
		return "what was uncommitted before it is unknown", nil, nil
	}
	dropped, err := x.unpushedCommits(ctx, oldTip, tip)
	if err != nil || slices.ContainsFunc(dropped, func(id git.ID) bool { return !x.origin.IsATurns(ctx, id) }) {
		return rewritesPersonsCommit, nil, err
	}
	// A rewrite takes over the work of the turns that made the dropped commits.
	for _, id := range dropped {
		if record := x.origin.Record(ctx, id); record != nil {
			authors = lists.AppendNew(authors, record.Turns...)
		}
	}
	changes, err := x.tree.Repo.CommitChanges(ctx, git.IDs(made), git.NoRenames)
	if err != nil {
		return "", nil, err
	}
	if blocked, err := x.judgeImports(ctx, made, changes, tip); err != nil || blocked != "" {
		return blocked, nil, err
	}
	uncommitted, secrets := x.uncommittedFiles(), origin.SecretFiles(x.tree, x.After)
	for _, change := range changes {
		file, _ := x.tree.ReadFile(ctx, change.Path, ledger.Image{}, ledger.LargestImage)
		if secret := secrets.OriginalOf(change.Path, file); secret != "" {
			return "it holds a copy of " + phrase.Quote(secret), nil, nil
		}
		if x.savedMeanwhile(ctx, change.Path, file) {
			return "it holds what an editor saved in " + phrase.Quote(change.Path) + " while the command ran", nil, nil
		}
		source := cmp.Or(x.uncommittedInPlace(change, file), uncommitted.Find(file))
		if source == "" {
			continue
		}
		turns, err := x.authorsOf(ctx, source)
		if err != nil || len(turns) == 0 || x.commitsPersonsStagedCopy(change) {
			return "it holds a change to " + phrase.Quote(source) + " that was uncommitted before the turn", nil, err
		}
		authors = lists.AppendNew(authors, turns...)
	}
	return "", authors, nil
}

// judgeImports says why commits have content from a person's stash or unpushed commit, if they do.
func (x *examiner) judgeImports(ctx context.Context, made []git.Commit, changes []git.Change, tip git.ID) (string, error) {
	all := &x.trail
	candidates := make([]origin.Candidate, len(changes))
	for i, change := range changes {
		trail := &ledger.Trail{ByGit: true, Stashed: x.trail.Stashed}
		if claim := x.Ledger.Claims[change.Path]; claim != nil {
			trail = claims.JoinTrails(trail, claim.Trail)
		}
		candidates[i], all = origin.Candidate{Change: change, Trail: *trail}, claims.JoinTrails(all, trail)
	}
	sources, err := x.origin.InHistory(ctx, tip, *all)
	if err != nil {
		return "", err
	}
	// A command that commits and then amends, or commits on two branches, is no source for itself.
	interim := git.IDs(x.interim)
	sources.List = slices.DeleteFunc(sources.List, func(source origin.Source) bool { return slices.Contains(interim, source.Commit) })
	for _, theirs := range sources.Commits {
		picked := func(ours git.Commit) bool { return ours.Author == theirs.Author && ours.Subject() == theirs.Subject() }
		if !slices.Contains(interim, theirs.ID) && slices.ContainsFunc(made, picked) {
			return rewritesPersonsCommit, nil
		}
	}
	causes, err := x.origin.Trace(ctx, candidates, sources)
	if paths := slices.Sorted(maps.Keys(causes)); len(paths) > 0 {
		return "its " + phrase.Quote(paths[0]) + " is not the turn's: " + causes[paths[0]], err
	}
	return "", err
}

// uncommittedInPlace returns a committed change's path if that had uncommitted work before the command, or else "".
func (x *examiner) uncommittedInPlace(change git.Change, file ledger.Image) string {
	_, wasDirty := x.Before.Dirty[change.Path]
	wasIgnored := x.Before.WasIgnored(change.Path) && !change.Old.Exists()
	// Snapshots leave litter out, so it goes by its age.
	oldLitter := filters.LitterIn(x.tree.Repo.Top)(change.Path, change.Old.Exists()) && file.Exists() && file.Stamp.Changed < x.Turn.Started.UnixNano()
	if wasDirty || wasIgnored || x.Before.Overlooked[change.Path].Exists() || x.inPersonsRepository(change.Path) || oldLitter || x.writtenAtPrompt(file) {
		return change.Path
	}
	return ""
}

// commitsPersonsStagedCopy reports whether a change commits a staged copy that no turn made, and that the worktree does not have.
func (x *examiner) commitsPersonsStagedCopy(change git.Change) bool {
	file := x.Before.Dirty[change.Path]
	_, stillDirty := x.After.Dirty[change.Path]
	return change.New == file.Index && stagedByPerson(file, x.Ledger.Claims[change.Path]) && stillDirty && file.Index.ID != file.Image.Digest
}
