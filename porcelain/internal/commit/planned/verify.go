package planned

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// verifyCommit compares a commit with its plan. What the user's hooks changed must pass
// the filters like the rest, and is then added to the intent.
func (r *Runner) verifyCommit(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit) (Result, error) {
	tip, err := r.Tree.Repo.Resolve(ctx, git.BranchRef(intent.Head.Branch))
	if err != nil {
		return Result{}, err
	}
	// From a private index, it would silently revert whatever landed meanwhile.
	if commit.IsMerge() || commit.Parent() != intent.Head.Commit || tip == intent.Head.Commit {
		return Result{Stale: true}, nil
	}
	actual, err := r.Tree.Between(ctx, intent.Head.Commit, commit.ID)
	if err != nil {
		return Result{}, err
	}
	altered := alterations(intent.Files, actual)
	refuse := func(why string) Result { return Result{Failure: hold.New(hold.CommitFailed, why)} }
	if len(actual) == 0 {
		return refuse("the git hooks left nothing in the commit"), nil
	}
	if len(altered) > 0 && intent.Confirmed {
		return refuse("a git hook changed " + phrase.Quote(altered[0].Path) + " after it was scanned"), nil
	}
	if len(altered) == 0 && strings.TrimSpace(commit.Message) == strings.TrimSpace(intent.Message) {
		return Result{}, nil
	}
	restaged, err := r.restagedWhole(ctx, intent, altered)
	if err != nil {
		return Result{}, err
	}
	if result, err := r.checkOwnership(ctx, intent, altered, restaged); err != nil || result.FellThrough() {
		return result, err
	}
	policy, err := r.Screener.PolicyWith(ctx, intent.Head.Commit, intent.Files[filters.AllowlistFile].New)
	if err != nil {
		return Result{}, err
	}
	if secret, err := screen.SecretInMessage(policy, commit.Message); err != nil || secret != "" {
		return refuse("after the git hooks, " + secret), err
	}
	s, err := r.Screener.Changes(ctx, policy, altered)
	// The markers in a planned file have been vouched for.
	maps.DeleteFunc(s.Holds, func(path string, h *hold.Hold) bool {
		return h.Reason == hold.Conflict && intent.Files[path].New.Exists()
	})
	if paths := s.Holds.Paths(); err != nil || len(paths) > 0 {
		return refuse("a git hook added " + phrase.List(paths) + ", which must not be published"), err
	}
	for _, change := range altered {
		file, planned := intent.Files[change.Path]
		if !planned {
			file.Old, file.IndexFrom = change.Old, change.Old
		}
		if !planned || file.IndexTo == file.New {
			file.IndexTo = change.New
		} else if file.IndexTo.Mode.IsFile() && file.New.Mode.IsFile() && change.New.Mode.IsFile() {
			// Beside a person's staged lines, the index needs the hook's change too.
			if merged, err := r.Tree.Repo.MergeBlobs(ctx, file.IndexTo.ID, file.New.ID, change.New.ID); err == nil {
				file.IndexTo.ID = merged
			}
		}
		file.New = change.New
		intent.Files[change.Path] = file
	}
	return Result{}, nil
}

// alterations lists where a commit differs from its plan.
func alterations(planned ledger.ByPath[ledger.PlannedFile], actual ledger.ByPath[git.Change]) []git.Change {
	var altered []git.Change
	for _, path := range actual.Paths() {
		if file, ok := planned[path]; !ok || file.New != actual[path].New {
			altered = append(altered, actual[path])
		}
	}
	for _, path := range planned.Paths() {
		if _, ok := actual[path]; !ok {
			altered = append(altered, git.Change{Path: path, Old: planned[path].Old, New: planned[path].Old})
		}
	}
	return altered
}

// checkOwnership accepts a hook's formatting and generated files, but nobody else's work.
func (r *Runner) checkOwnership(ctx context.Context, intent *ledger.CommitIntent, altered []git.Change, restaged map[string]bool) (result Result, err error) {
	err = r.Tree.Update(ctx, func(l *ledger.Ledger) {
		before := r.Tree.BeforeHooks(l)
		litter := filters.LitterIn(r.Tree.Repo.Top)
		var foreign []string
		for _, change := range altered {
			file, planned := intent.Files[change.Path]
			claim := l.Claims[change.Path]
			_, wasDirty := before.Dirty[change.Path]
			inUse := len(r.Tree.Book(l).Writers(change.Path, ledger.Image{Mode: change.New.Mode, Digest: change.New.ID})) > 0
			switch {
			case !planned:
				if before.Taken.IsZero() || wasDirty || before.WasIgnored(change.Path) || claim != nil || inUse || litter(change.Path, change.Old.Exists()) {
					foreign = append(foreign, change.Path)
				}
			case claim == nil || !claim.After.Same(file.Content):
				result.Stale = true
			case restaged[change.Path]:
				claim.Mixed, result.Stale, result.Restaged = hold.StagedWholeByHook, true, true
			}
		}
		if len(foreign) > 0 {
			result = Result{Failure: hold.New(hold.CommitFailed, "a git hook added "+phrase.List(foreign)+" to the commit, which is not the turn's work")}
		}
	})
	return result, err
}

// restagedWhole finds the files in which a hook has put back lines that were left out as a person's.
// A hook that only formats the staged copy, as lint-staged does, has not.
func (r *Runner) restagedWhole(ctx context.Context, intent *ledger.CommitIntent, altered []git.Change) (map[string]bool, error) {
	restaged := map[string]bool{}
	for _, change := range altered {
		file := intent.Files[change.Path]
		if restaged[change.Path] = file.Separated; !file.Separated || !file.Whole.Mode.IsFile() || change.New.Mode != file.New.Mode {
			continue
		}
		// Taking the person's lines out of the hook's version changes nothing if it has none of them.
		without, err := r.Tree.Repo.MergeBlobs(ctx, change.New.ID, file.Whole.ID, file.New.ID)
		if err != nil && !errors.Is(err, git.ErrConflict) {
			return nil, err
		}
		restaged[change.Path] = without != change.New.ID
	}
	return restaged, nil
}
