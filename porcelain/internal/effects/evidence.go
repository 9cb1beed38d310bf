package effects

import (
	"cmp"
	"context"
	"path"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// sift keeps the edits that are the command's, and lists the others as left out.
func (x *examiner) sift(ctx context.Context) error {
	byProducts, committed, err := x.withinReach(ctx)
	if err != nil {
		return err
	}
	all := x.Edits
	x.Edits = nil
	for _, e := range all {
		evidence := x.evidenceOf(e)
		evidence.ByProduct, evidence.InCommit = byProducts[e.Path], committed[e.Path] || e.Restarts && x.Call.Reach.Commits
		verdict := claims.Whose(evidence)
		// Editors' folders are searched only where that could change the verdict.
		if verdict.Author == claims.Turn && !e.Restarts && !evidence.Named && !evidence.TakesAll {
			evidence.Saved = x.Saves.Of(ctx, e, x.Before.Taken)
			verdict = claims.Whose(evidence)
		}
		switch verdict.Author {
		case claims.Turn:
			if !evidence.TakesAll && e.Before == nil && x.inPersonsRepository(e.Path) {
				e.Mixed = hold.WasUntracked
			}
			e.Mixed = cmp.Or(e.Mixed, verdict.Mixed)
			x.Edits = append(x.Edits, e)
		case claims.Person:
			x.LeftOut = append(x.LeftOut, e)
		}
	}
	return nil
}

// withinReach finds the changed files that are by-products, and those in the command's commits, for the classes to which that matters.
func (x *examiner) withinReach(ctx context.Context) (byProducts, committed map[string]bool, err error) {
	reach := x.Call.Reach
	if reach.Class == ledger.Anything || !reach.Class.Includes(ledger.Checking) {
		return nil, nil, nil
	}
	var unnamed []string
	for _, e := range x.Edits {
		if !reach.Covers(e.Path) {
			unnamed = append(unnamed, e.Path)
		}
	}
	if byProducts, err = x.tree.ByProducts(ctx, unnamed); err != nil || len(unnamed) == 0 || len(x.interim) == 0 {
		return byProducts, nil, err
	}
	changes, err := x.tree.Repo.CommitChanges(ctx, git.IDs(x.interim), git.NoRenames)
	committed = map[string]bool{}
	for _, change := range changes {
		committed[change.Path] = true
	}
	return byProducts, committed, err
}

// evidenceOf gathers what takes no reading.
func (x *examiner) evidenceOf(e claims.Edit) claims.Evidence {
	evidence := claims.EvidenceOf(x.Ledger, x.Call, e.Path)
	movesPointer := e.After.Mode == git.Gitlink && x.Call.Reach.CanMoveGit()
	// A generator may make a repository of its output, which the agent then dissolves.
	repository := x.nestedAbove(e.Path)
	dissolvesOwn := repository != "" && x.madeByTurn(repository) && x.Call.Reach.Covers(repository+"/.git")
	evidence.Covered = evidence.Covered || movesPointer || dissolvesOwn
	evidence.BeforeStart = x.writtenAtPrompt(e.After) && !e.Restarts
	evidence.CameIntoView = x.cameIntoView(e)
	evidence.HostsState = x.tree.Rules.Scope.AgentState(x.tree.File(e.Path))
	isNew := e.Before == nil && e.After.Exists() && x.isUntracked(e.Path)
	evidence.NewDuringCheck = isNew && x.duringCheck(time.Unix(0, e.After.Stamp.Changed))
	return evidence
}

func (x *examiner) isUntracked(path string) bool {
	file, dirty := x.After.Dirty[path]
	return dirty && !file.Head.Exists()
}

func (x *examiner) duringCheck(changed time.Time) bool {
	return slices.ContainsFunc(x.CheckRuns, func(run ledger.CheckRun) bool {
		return changed.After(run.Started.Add(-clockTick)) && (run.Ended.IsZero() || changed.Before(run.Ended))
	})
}

// cameIntoView reports whether an untouched file has only ceased to be in a nested repository.
func (x *examiner) cameIntoView(e claims.Edit) bool {
	if e.Before != nil || !e.After.Exists() || e.After.Stamp.Changed >= x.Before.Taken.Add(-clockTick).UnixNano() {
		return false
	}
	return x.inPersonsRepository(e.Path)
}

// inPersonsRepository reports whether a path lay in a nested repository that the turn has not made.
func (x *examiner) inPersonsRepository(path string) bool {
	repository := x.nestedAbove(path)
	return repository != "" && !x.madeByTurn(repository)
}

// nestedAbove returns the nested repository or submodule that a path lay in before the command, or "".
func (x *examiner) nestedAbove(file string) string {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if x.Before.Dirty[dir].Image.Mode == git.Gitlink || x.After.Dirty[dir].Head.Mode == git.Gitlink {
			return dir
		}
	}
	return ""
}

func (x *examiner) madeByTurn(path string) bool {
	claim := x.Ledger.Claims[path]
	return claim != nil && claim.OwnedBy(x.Turn.ID) && claim.Before == nil && !x.Before.Dirty[path].Head.Exists()
}

// savedMeanwhile reports whether a file that the command has committed came from an editor while it ran.
func (x *examiner) savedMeanwhile(ctx context.Context, path string, file ledger.Image) bool {
	evidence := claims.EvidenceOf(x.Ledger, x.Call, path)
	before, wasDirty := x.Before.Dirty[path]
	if evidence.TakesAll || x.Call.Reach.NamesItself(path) || wasDirty && before.Image.Same(file) {
		return false
	}
	e, _ := editSince(x.Before, path, file)
	return x.Saves.Of(ctx, e, x.Before.Taken) != claims.NotSaved
}
